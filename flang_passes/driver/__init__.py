"""The command, pipelines, the pass manager and diagnostics."""
