# The baseline's suite. With -D build=1 it builds each executable before it runs it.
import os

import lit.formats

config.name = "baseline"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
config.environment.update(os.environ)
config.available_features.update(lit_config.params)
