warptab_test(normal_table .)
