"""What FIR's .td files leave to C++."""

from flang_passes.dialects.ods.overlays import Table


def fir(table: Table) -> None:
    attributes = table["attributes"]
    attributes["fir.var_attrs"]["format"] = "'<' [ '>' | flags! '>' ]"
    attributes["fir.var_attrs"]["parameters"]["flags"]["default"] = "None"
    # The tags of fir.select_type and fir.select_case.
    for name in "type_is", "class_is":
        parameters = {"type": {"kind": "type"}}
        attributes[f"fir.{name}"] = {"parameters": parameters, "format": "'<' type '>'"}
    for name in "point", "lower", "upper", "interval":
        attributes[f"fir.{name}"] = {"parameters": {}, "format": ""}
