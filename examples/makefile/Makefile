# warptab from a plain Makefile.
WARPTAB_PREFIX ?= /usr/local
GENERATED = generated/paths.cuh generated/paths.cu

program: main.cpp $(GENERATED)
	$(CXX) -std=c++17 -I$(WARPTAB_PREFIX)/include -Igenerated main.cpp -x c++ generated/paths.cu -o program

# An unchanged header keeps its time, so the stamp records the run. A missing file forces one.
$(GENERATED): generated/stamp ;
generated/stamp: tables.toml $(wildcard tables.lock) $(if $(filter-out $(wildcard $(GENERATED)),$(GENERATED)),FORCE)
	$(WARPTAB_PREFIX)/bin/warptab generate tables.toml -o generated --stamp $@ --depfile $@.d

-include generated/stamp.d
.PHONY: FORCE
