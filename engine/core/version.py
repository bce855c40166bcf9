"""The release, which the package's metadata also reads."""

VERSION = "0.1.0"
