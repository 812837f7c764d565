# The command line gives the same answers in tests/cli/known_answers_test.cpp.
warptab_add_tables(known_tables MANIFEST fixtures/tables.toml)
warptab_test(known_answers cpu LINK known_tables warptab::runtime)
warptab_test(known_answers_gpu gpu GPU SLOW LINK known_tables)
