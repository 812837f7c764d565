warptab_benchmark(commands LINK warptab_plan)
