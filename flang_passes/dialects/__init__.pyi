# For mypy and editors: the dialects that `__init__.py` makes a module for.
from .ods.stubs import builtin as builtin
from .ods.stubs import cf as cf
from .ods.stubs import complex as complex
from .ods.stubs import cuf as cuf
from .ods.stubs import fircg as fircg
from .ods.stubs import func as func
from .ods.stubs import gpu as gpu
from .ods.stubs import hlfir as hlfir
from .ods.stubs import index as index
from .ods.stubs import math as math
from .ods.stubs import memref as memref
from .ods.stubs import mif as mif
from .ods.stubs import nvvm as nvvm
from .ods.stubs import omp as omp
from .ods.stubs import scf as scf
