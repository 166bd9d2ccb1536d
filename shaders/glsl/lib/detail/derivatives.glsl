// Screen-space derivatives. They are 0 outside fragment shaders.
#ifdef LAVIS_FRAGMENT_STAGE
#define PIXEL_DX(value) dFdxFine(value)
#define PIXEL_DY(value) dFdyFine(value)
#define PIXEL_WIDTH(value) fwidth(value)
#else
#define PIXEL_DX(value) (0.0 * (value))
#define PIXEL_DY(value) (0.0 * (value))
#define PIXEL_WIDTH(value) (0.0 * (value))
#endif
