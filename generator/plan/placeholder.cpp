// placeholder: delete with the first real source here
