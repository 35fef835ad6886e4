"""Running the paper's four sequence-to-sequence baselines.

Importing this package loads no PyTorch; ``model`` does.
"""

from unnegate.generator.baseline.settings import ARCHITECTURES, Settings, is_baseline

__all__ = ["ARCHITECTURES", "Settings", "is_baseline"]
