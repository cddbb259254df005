"""Patterns that take OpenACC's data movement and constructs out of code that runs where it is."""

from __future__ import annotations

from mlir import ir

from flang_passes import Rewriter, acc, inline_body, pattern, users


def _note_removal(op: ir.Operation, rewriter: Rewriter) -> None:
    rewriter.report.passed(op, f"'{op.name}' removed")
    rewriter.report.count("directives removed")


@pattern(acc.ComputeConstruct, acc.Data, acc.HostData, acc.KernelEnvironment, acc.Declare)
def unwrap_construct(construct: ir.Operation, rewriter: Rewriter) -> None:
    _note_removal(construct, rewriter)
    inline_body(construct, rewriter)


@pattern(acc.EnterData, acc.ExitData, acc.Update, acc.Init, acc.Shutdown, acc.Set, acc.Wait)
def erase_directive(directive: ir.Operation, rewriter: Rewriter) -> None:
    _note_removal(directive, rewriter)
    rewriter.erase(directive)


@pattern
def erase_declare(declare: acc.DeclareEnter | acc.DeclareExit, rewriter: Rewriter) -> None:
    """An entry has an exit for each way out of the routine. An exit need not have an entry."""
    rewriter.erase(declare, *(user for token in declare.results for user in users(token)))


@pattern
def erase_data_exit(clause: acc.DataExit, rewriter: Rewriter) -> None:
    rewriter.erase(clause)


@pattern
def use_variable(clause: acc.DataEntry, rewriter: Rewriter) -> None:
    rewriter.replace(clause, clause.var)


REMOVALS = (unwrap_construct, erase_directive, erase_declare, erase_data_exit)
"""The patterns for directives. Data entries also need one such as `use_variable`."""
