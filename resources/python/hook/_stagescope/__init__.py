"""Runs Daffodil's profiler inside a program that `stagescope record` started."""
