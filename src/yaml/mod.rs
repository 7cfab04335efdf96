//! LLVM's `!dxcontainer` YAML, in both directions.
