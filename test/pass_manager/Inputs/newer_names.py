"""Passes whose names are those of a built-in pass and of two flags."""

from flang_passes import Pass


class Serial(Pass):
    name = "acc-legalize-serial"

    def run(self, op, report):
        print("plugin's", self.name)


class Reduce(Serial):
    name = "reduce"


class Diff(Serial):
    name = "diff"
