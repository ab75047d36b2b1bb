ordkit_add_family(cuts)
