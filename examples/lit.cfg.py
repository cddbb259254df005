import lit.formats

config.name = "init-reals"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
