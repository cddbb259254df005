"""For the tests that hold a shortcut for large modules against the general code."""

from flang_passes import Error
from flang_passes.syntax.printer import PrintOptions, print_lines
from flang_passes.syntax.reader import read


def outcome(text, shortcuts=None, **options):
    """The print with its locations, or else the error."""
    try:
        found = read(text, "f.mlir", shortcuts=shortcuts, **options)
    except Error as error:
        return str(error)
    located = PrintOptions(debug_info=True)
    return print_lines(found.operation, located, changes_read=found.changes, shortcuts=shortcuts)


def recorded(monkeypatch, owner, name):
    """Whether each call of a function gave something."""
    answers, function = [], getattr(owner, name)

    def recording(*arguments):
        answers.append(bool(result := function(*arguments)))
        return result

    monkeypatch.setattr(owner, name, recording)
    return answers
