# warptab from a plain Makefile.
WARPTAB_PREFIX ?= /usr/local
HEADERS = generated/paths.cuh

program: main.cpp $(HEADERS)
	$(CXX) -std=c++17 -I$(WARPTAB_PREFIX)/include -Igenerated main.cpp -o program

# An unchanged header keeps its time, so the stamp records the run. A missing header forces one.
$(HEADERS): generated/stamp ;
generated/stamp: tables.toml $(wildcard tables.lock) $(if $(filter-out $(wildcard $(HEADERS)),$(HEADERS)),FORCE)
	$(WARPTAB_PREFIX)/bin/warptab generate tables.toml -o generated --stamp $@ --depfile $@.d

-include generated/stamp.d
.PHONY: FORCE
