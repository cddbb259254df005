integer, parameter :: offset = 7
