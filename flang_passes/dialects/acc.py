"""The families of OpenACC ops that checks and passes treat alike."""

COMPUTE_CONSTRUCTS = ("acc.parallel", "acc.serial", "acc.kernels")
CLAUSES_WITH_RECIPE = ("acc.private", "acc.firstprivate", "acc.reduction")
RECIPES = tuple(f"{clause}.recipe" for clause in CLAUSES_WITH_RECIPE)
