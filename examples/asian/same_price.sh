#!/bin/sh
# same_price.sh ASIAN WHERE COMMAND...
# Checks that COMMAND says that it ran WHERE, and prints what one process prints on the CPU. Exits with 77 for no GPU.
set -eu
asian=$1 where=$2
shift 2

expected=$("$asian" --cpu)
found=$("$@" 2>&1) || { echo "$found"; exit 1; }
echo "$found"
case "$where, $found" in *GPU,*"on the CPU"*) exit 77 ;; esac
echo "$found" | grep -qxF "$where"
echo "$found" | grep -qxF "$expected"
