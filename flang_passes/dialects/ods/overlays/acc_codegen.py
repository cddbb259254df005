"""The ops and attributes through which LLVM main lowers OpenACC to a GPU. LLVM 22 has none."""

from typing import Any

from flang_passes.dialects.ods.overlays import Table
from flang_passes.dialects.ods.overlays.change import PURE, effects
from flang_passes.dialects.ods.spelling import MAIN

_DIMENSIONS = "sequential thread_x thread_y thread_z block_x block_y block_z"
_DESCRIPTOR_BITS = {"cfi": 0, "memref": 1, "openacc": 12}
_MAP_BITS = {
    "to": 0,
    "from": 1,
    "delete": 3,
    "ptr_and_obj": 4,
    "private": 7,
    "literal": 8,
    "implicit": 9,
    "devptr": 10,
    "managed_devptr": 11,
    "no_create": 13,
    "gang_private": 14,
    "worker_private": 15,
    "vector_private": 16,
    "init_zero": 17,
    "device_resident": 18,
    "if_present": 19,
    "present": 20,
    "descriptor": 21,
    "reduction": 22,
    "attach": 23,
    "detach": 24,
}

# The kind of each attribute's one parameter, and its format.
_ATTRIBUTES = {
    "acc.par_dim": ("enum:ParDim", "'<' value '>'"),
    "acc.par_dims": ("[enum:ParDim]", "'[' value ']'"),
    "acc.active_par_dims": ("[enum:ParDim]", "'[' value ']'"),
    "acc.chunk_size": ("number", "'<' value '>'"),
    "acc.desc_kind": ("enum:DataDescKind", "value"),
    "acc.map_flags": ("enum:MapFlags", "value"),
}

_CONSTRAINTS = {
    "Handle": {"summary": "private storage handle", "tests": ["!acc.private_type"]},
    "MemRef": {"summary": "memref of any type values", "tests": ["memref"]},
    "Scalar": {
        "summary": "integer or floating-point or complex-type",
        "tests": ["integer|float|complex"],
    },
    "Stream": {"summary": "GPU async token type", "tests": ["!gpu.async.token"]},
}
_VARIABLE = "OpenACC_AnyPointerOrMappableType"
_POINTER = "OpenACC_PointerLikeType"
_BOUNDS = "OpenACC_DataBoundsType"

_RECIPE_REGION = ["single-block", "recursive-effects", "RegionBranchOpInterface"]
_YIELDS = {"regions": {"region": [1, 1]}, "terminator": "acc.yield"}
_OPERATOR = {"reductionOperator": {"kind": "#acc.reduction_operator"}}
# Optional even where the attribute is required, since earlier versions have it in the dictionary.
_PAR_DIMS = "[ 'par_dims' '(' qualified(par_dims)! ')' ]"
_SHARED_SIZES = {
    "num_copies": {"kind": "i64"},
    "static_upper_bound_bytes": {"kind": "i64"},
    "dynamic_shared_memory_scaling_bytes": {"kind": "i64", "optional": True},
    "dynamic_shared_memory_fixed_bytes": {"kind": "i64", "optional": True},
}

_OPS: dict[str, dict[str, Any]] = {
    "acc.par_width": {
        "operands": {"launchArg": "Index?"},
        "attributes": {"par_dim": {"kind": "#acc.par_dim"}},
        "results": {"output": "Index"},
        "traits": PURE,
        "format": "[ launchArg! ] [ 'par_dim' '(' qualified(par_dim)! ')' ] {}",
    },
    "acc.compute_region": {
        "operands": {"launchArgs": "Index*", "inputArgs": "AnyType*", "stream": "Stream?"},
        "attributes": {
            "origin": {"kind": "string"},
            "kernel_func_name": {"kind": "flat-symbol", "optional": True},
            "kernel_module_name": {"kind": "flat-symbol", "optional": True},
        },
        "results": {"results": "AnyType*"},
        **_YIELDS,
        "traits": [
            "segments",
            "single-block",
            "isolated",
            "recursive-effects",
            "OffloadRegionOpInterface",
        ],
        "format": "hand",
    },
    "acc.predicate_region": {
        "regions": {"region": [0, None]},
        "traits": ["single-block", "no-terminator", "recursive-effects"],
        "format": "region {}",
    },
    "acc.privatize": {
        "operands": {"dynamicSizes": "Index*"},
        "attributes": {"par_dims": {"kind": "#acc.par_dims", "optional": True}},
        "results": {"result": "Handle"},
        "format": """[ '(' dynamicSizes! ')' ] '' ClauseOrBrackets(par_dims) {}
            ':' signature(OPERANDS RESULTS)""",
    },
    "acc.private_local": {
        "operands": {"privatized": "Handle"},
        "results": {"output": "AnyType"},
        "traits": PURE,
        "format": "privatized {} ':' signature(OPERANDS RESULTS)",
    },
    "acc.unwrap_private": {
        "operands": {"handle": "Handle"},
        "results": {"result": _POINTER},
        "traits": [*PURE, "ViewLikeOpInterface"],
        "format": "handle {} ':' type(handle) 'to' type(result)",
    },
    "acc.gpu_shared_memory": {
        "operands": {"dynamic_sizes": "Index*"},
        "attributes": _SHARED_SIZES,
        "results": {"result": "MemRef"},
        "effects": effects("allocate", "result"),
        "format": f"""[ '(' dynamic_sizes! ')' ] '' Properties({" ".join(_SHARED_SIZES)}) {{}}
            ':' signature(OPERANDS RESULTS)""",
    },
    "acc.reduction_init": {
        "operands": {"var": _VARIABLE, "bounds": f"{_BOUNDS}*"},
        "attributes": _OPERATOR,
        "results": {"result": _VARIABLE},
        **_YIELDS,
        "traits": _RECIPE_REGION,
        "matching": ["var", "result"],
        "format": "var [ 'bounds' '(' bounds! ')' ] reductionOperator ':' type(result) region {}",
    },
    "acc.reduction_combine": {
        "operands": {"destMemref": _VARIABLE, "srcMemref": _VARIABLE},
        "effects": effects("read", "srcMemref") + effects("read write", "destMemref"),
        "attributes": {**_OPERATOR, "par_dims": {"kind": "#acc.par_dims", "optional": True}},
        "format": f"""srcMemref 'into' destMemref reductionOperator {_PAR_DIMS}
            ':' OneOrTwoTypes(destMemref srcMemref) {{}}""",
    },
    "acc.reduction_combine_region": {
        "operands": {"destVar": _VARIABLE, "srcVar": _VARIABLE},
        **_YIELDS,
        "traits": _RECIPE_REGION,
        "format": "srcVar 'into' destVar ':' OneOrTwoTypes(srcVar destVar) region {}",
    },
    "acc.reduction_accumulate": {
        "operands": {"value": "Scalar", "memref": _POINTER},
        "effects": effects("read write", "memref"),
        "attributes": {**_OPERATOR, "par_dims": {"kind": "#acc.par_dims"}},
        "format": f"""value 'to' memref reductionOperator {_PAR_DIMS}
            ':' type(value) '->' type(memref) {{}}""",
    },
    "acc.reduction_accumulate_array": {
        "operands": {"memref": _POINTER, "bounds": _BOUNDS},
        "effects": effects("read write", "memref"),
        "attributes": {**_OPERATOR, "par_dims": {"kind": "#acc.par_dims"}},
        "format": f"""memref 'bounds' '(' bounds ')' reductionOperator {_PAR_DIMS}
            ':' type(memref) {{}}""",
    },
    "acc.map_info": {
        "operands": {
            "var": _VARIABLE,
            "varPtrPtr": f"{_POINTER}?",
            "desc": f"{_VARIABLE}?",
            "bounds": f"{_BOUNDS}*",
            "size": "IntOrIndex?",
        },
        "attributes": {
            "varType": {"kind": "type"},
            "descKind": {"kind": "#acc.desc_kind", "default": "none"},
            "mapFlags": {"kind": "#acc.map_flags", "default": "none"},
            "name": {"kind": "string", "optional": True},
            "elementSize": {"kind": "i64", "optional": True},
            "exitLoc": {"kind": "location", "optional": True},
        },
        "results": {"accVar": _VARIABLE},
        "traits": ["segments"],
        "matching": ["var", "accVar"],
        "format": """Var(var) ':' VarPtrType(type(var) varType)
            any('varPtrPtr' '(' varPtrPtr ':' type(varPtrPtr) ')'
                | 'desc' '(' desc ':' type(desc) ')'
                | 'bounds' '(' bounds ')'
                | 'size' '(' size ':' type(size) ')'
                | 'elementSize' '(' elementSize ')'
                | 'name' '(' name ')'
                | 'exitLoc' '(' exitLoc ')')
            'descKind' '(' Word(descKind) ')' 'mapFlags' '(' Word(mapFlags) ')'
            '->' type(accVar) {}""",
    },
}


def _bit_set(bits: dict[str, int]) -> dict[str, Any]:
    return {"cases": {"none": 0} | {word: 1 << bit for word, bit in bits.items()}, "separator": ","}


def acc(table: Table) -> None:
    table["enums"] |= {
        "ParDim": {"cases": {word: rank for rank, word in enumerate(_DIMENSIONS.split())}},
        "DataDescKind": _bit_set(_DESCRIPTOR_BITS),
        "MapFlags": _bit_set(_MAP_BITS),
    }
    attributes = table["attributes"]
    for name, (kind, format) in _ATTRIBUTES.items():
        attributes[name] = {
            "parameters": {"value": {"kind": kind}},
            "format": format,
            "since": MAIN,
        }
    attributes["acc.gpu_block_redundant"] = {"parameters": {}, "format": "", "since": MAIN}
    table["constraints"] |= _CONSTRAINTS
    for name, op in _OPS.items():
        table["ops"][name] = {**op, "since": MAIN}
        if "terminator" in op:
            table["ops"]["acc.yield"]["parents"].append(name)
