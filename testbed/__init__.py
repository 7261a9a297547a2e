"""Real servers and fake services on loopback, for the tests and the benchmarks."""
