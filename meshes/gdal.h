/* GDAL, loaded when a raster is first read: it brings over a hundred libraries with it, which no
 * other case should wait for. Only for builds that define SFX_GDAL_LIBRARY. */
#ifndef SFX_MESHES_GDAL_H
#define SFX_MESHES_GDAL_H

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_srs_api.h>

/* clang-format off */
#define SFX_GDAL_FUNCTIONS(F) \
    F(CPLErrorReset) F(CPLGetLastErrorMsg) F(CPLQuietErrorHandler) F(CPLSetConfigOption) \
    F(CPLSetErrorHandler) F(VSIFree) \
    F(GDALAllRegister) F(GDALClose) F(GDALGetGeoTransform) F(GDALGetMaskBand) \
    F(GDALGetMaskFlags) F(GDALGetProjectionRef) F(GDALGetRasterBand) \
    F(GDALGetRasterColorInterpretation) F(GDALGetRasterCount) F(GDALGetRasterOffset) \
    F(GDALGetRasterScale) F(GDALGetRasterUnitType) F(GDALGetRasterXSize) F(GDALGetRasterYSize) \
    F(GDALInvGeoTransform) F(GDALOpenEx) F(GDALRasterIO) \
    F(OCTDestroyCoordinateTransformation) F(OCTNewCoordinateTransformation) F(OCTTransform) \
    F(OSRExportToWkt) F(OSRGetLinearUnits) F(OSRIsGeographic) F(OSRIsProjected) \
    F(OSRNewSpatialReference) F(OSRRelease) F(OSRSetAxisMappingStrategy) F(OSRSetFromUserInput) \
    F(OSRSetProjCS) F(OSRSetTM) F(OSRSetWellKnownGeogCS)
/* clang-format on */

#define SFX_GDAL_MEMBER(name) __typeof__(name) *(name);
struct sfx_gdal {
    SFX_GDAL_FUNCTIONS(SFX_GDAL_MEMBER)
};

/* Valid within sfx_gdal_run. */
extern struct sfx_gdal sfx_gdal;

/* Calls `work` with GDAL loaded, on a thread that cannot reach the network. */
int sfx_gdal_run(int (*work)(void *context), void *context);

#endif
