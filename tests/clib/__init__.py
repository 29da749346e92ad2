"""The tests of libpokerdat. They need libzstd and a C++ compiler, so `make test-c` runs them."""
