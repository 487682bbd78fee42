from pathlib import Path

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Starflux(CMakePackage, CudaPackage):
    """Flow and wave solvers as StarPU task graphs, on cores, GPUs and MPI ranks."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("GPL-3.0-or-later")

    version("main", branch="main")

    variant("gdal", default=True, description="Read terrain rasters")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+cuda")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("starpu@1.4.7:1.4 +mpi +fxt ~examples")
    depends_on("starpu +cuda", when="+cuda")
    depends_on("cuda@11.7:12", when="+cuda")  # StarPU 1.4.7 needs patches for 13
    depends_on("mpi")
    depends_on("openmpi +romio")
    depends_on("hwloc")
    depends_on("libyaml")
    depends_on("muparser")
    depends_on("jansson@2.13:")
    depends_on("parallel-netcdf")
    depends_on("libmicrohttpd@0.9.71:")
    depends_on("libpng")
    depends_on("libtiff")
    depends_on("fftw precision=float,double")
    depends_on("suite-sparse")
    depends_on("gdal@3:", when="+gdal")

    def cmake_args(self):
        arguments = [
            self.define("BUILD_TESTING", False),
            self.define_from_variant("STARFLUX_CUDA", "cuda"),
            self.define_from_variant("STARFLUX_GDAL", "gdal"),
        ]
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            architectures = self.spec.variants["cuda_arch"].value
            arguments.append(self.define("CMAKE_CUDA_ARCHITECTURES", architectures))
        return arguments
