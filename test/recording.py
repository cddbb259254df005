"""Tells a test whether a fast path was taken."""


def recorded(monkeypatch, owner, name):
    """Whether each call of a function gave something."""
    answers, function = [], getattr(owner, name)

    def recording(*arguments):
        answers.append(bool(result := function(*arguments)))
        return result

    monkeypatch.setattr(owner, name, recording)
    return answers
