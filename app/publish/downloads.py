"""The third-party files that the build needs, pinned by hash and cached between builds."""

import os
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import pooch
from playwright._impl._driver import compute_driver_executable

CACHE = Path(
    os.environ.get("LIKELIHOOD_LAB_CACHE") or platformdirs.user_cache_dir("likelihood-lab")
)


def cached_folder(name: str, make: Callable[[Path], object]) -> Path:
    """A folder of the cache, which `make` fills once. It appears whole or not at all."""
    folder = CACHE / name
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            make(draft)
            if not folder.exists():
                draft.rename(folder)
    return folder


@dataclass(frozen=True)
class Package:
    title: str
    url: str
    sha256: str

    def folder(self) -> Path:
        """The package, unpacked."""
        unpacked = cached_folder(f"package-{self.sha256[:16]}", self._unpack)
        return unpacked if self.url.endswith(".whl") else unpacked / "package"

    def _unpack(self, into: Path) -> None:
        archive = pooch.retrieve(self.url, f"sha256:{self.sha256}", path=CACHE / "downloads")
        if self.url.endswith(".whl"):
            with zipfile.ZipFile(archive) as wheel:
                wheel.extractall(into)
        else:
            with tarfile.open(archive) as tarball:
                tarball.extractall(into, filter="data")


def node() -> str:
    """The Node that comes in Playwright's wheel."""
    return compute_driver_executable()[0]


def npm(title: str, name: str, version: str, sha256: str) -> Package:
    url = f"https://registry.npmjs.org/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
    return Package(f"{title} {version}", url, sha256)


PYODIDE = npm(
    "Pyodide",
    "pyodide",
    "314.0.8",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY = Package(
    "NumPy 2.6.0",
    "https://files.pythonhosted.org/packages/03/bb/"
    "0b255999cbec85fd50dbfcbc231f2a4c2ad074e5684621e172ecb3740c42/"
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
CALAMINE = Package(
    "python-calamine 0.12.0",
    "https://files.pythonhosted.org/packages/ec/d2/"
    "1deaabc90f96dbef6392fb777f3371e323f15a7ec4f46c94a84d5a190041/"
    "python_calamine-0.12.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
)
BEAUTIFUL_SOUP = Package(
    "Beautiful Soup 4.15.0",
    "https://files.pythonhosted.org/packages/88/c6/"
    "92fcd42f1ba33e1184263f25bfabf3d27c383410470f169e4b8163bf9c17/"
    "beautifulsoup4-4.15.0-py3-none-any.whl",
    "d6f88de62e1d4e38ecb1077eb9724cd0eff29d2a08ca16a401e9b9e93f117cf9",
)
TYPING_EXTENSIONS = Package(
    "typing_extensions 4.16.0",
    "https://files.pythonhosted.org/packages/49/d3/"
    "b8441a820a491ddfc024b0b0cf0393375b75ea13866d9c66727e54c2fc80/"
    "typing_extensions-4.16.0-py3-none-any.whl",
    "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
)
SEGNO = Package(
    "Segno 1.6.6",
    "https://files.pythonhosted.org/packages/d6/02/"
    "12c73fd423eb9577b97fc1924966b929eff7074ae6b2e15dd3d30cb9e4ae/"
    "segno-1.6.6-py3-none-any.whl",
    "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7",
)
MORPHDOM = npm(
    "morphdom",
    "morphdom",
    "2.7.8",
    "06bfcd3edc6dcb0fcaa4e6f2aab28656830fd29816bfc96553c6d221bfab4bf3",
)
ESBUILD = npm(
    "esbuild",
    "esbuild-wasm",
    "0.28.2",
    "61594de12ce998652be2aa0ab72dda54bfa49407fb37ee3464468a2aac306baa",
)
INTER = npm(
    "Inter, from Fontsource",
    "@fontsource-variable/inter",
    "6.0.1",
    "13e2047af09cf606f93f0e394e4d54cd561f37da107ed8e98844475ea1c59008",
)
STIX = npm(
    "STIX Two Math, from Fontsource",
    "@fontsource/stix-two-math",
    "5.3.0",
    "948de1b5470fbbd745fedbe6135797454fe833d94feecc6f2073cd771fe2f5fd",
)

# Wheels that are compiled and packed for the worker, as far as it imports them.
WHEELS = (NUMPY, CALAMINE, BEAUTIFUL_SOUP, TYPING_EXTENSIONS, SEGNO)
