// What drawing and reading whole depth cubes agree on. As in a page, a face's outer samples lie on
// its edges, so the four taps of a lookup never leave it.

// Depth is ML_CUBE_NEAR / z: reversed, with no far plane.
const ML_CUBE_NEAR = 1e-4;

struct MlCubes {
    // Every sun covers the sphere around the scene with one face.
    scene_center: vec3f,
    scene_radius: f32,
    size: f32,
}
