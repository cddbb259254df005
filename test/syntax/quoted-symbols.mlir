// RUN: %python %root/test/syntax/roundtrip.py %s
// These lines have one shape, but only some of their names need quotes.

module {
  omp.critical.declare @plain
  omp.critical.declare @"two words"
  omp.critical.declare @"1st"
  omp.critical.declare @plain_again
}
