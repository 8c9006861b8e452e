// The light models: how much of one light a surface sends to the camera.

struct ManylightSurface {
    // A unit vector on the world's axes.
    normal: vec3f,
    // Linear RGB.
    base_color: vec3f,
    metallic: f32,
    roughness: f32,
    // The share of ambient light that arrives.
    occlusion: f32,
    // One of the MANYLIGHT_ models. Give a constant, and the others cost nothing.
    model: u32,
}

// A matt surface in the default model. Set other fields on the result.
fn manylight_surface(normal: vec3f, base_color: vec3f) -> ManylightSurface {
    return ManylightSurface(normal, base_color, 0.0, 1.0, 1.0, MANYLIGHT_PBR);
}

// Sums over lights, still to be multiplied by the surface's colours. A vertex can work them out
// before any texture is read.
struct ManylightSums {
    // Lux, for the diffuse colour.
    diffuse: vec3f,
    // Candela a square metre, for the reflectance at normal incidence.
    specular: vec3f,
    // Candela a square metre that Fresnel reflection leaves uncoloured.
    grazing: vec3f,
}

// What a surface's light loop needs, worked out once.
struct MlShadingPoint {
    position: vec3f,
    normal: vec3f,
    toward_camera: vec3f,
    view_cosine: f32,
    alpha_squared: f32,
    model: u32,
}

fn ml_shading_point(position: vec3f, surface: ManylightSurface) -> MlShadingPoint {
    let toward_camera = ml_toward_camera(position);
    // A perfect mirror would show a point light in no pixel at all.
    let alpha = max(surface.roughness * surface.roughness, 0.002);
    let view_cosine = max(abs(dot(surface.normal, toward_camera)), 1e-4);
    return MlShadingPoint(position, surface.normal, toward_camera, view_cosine, alpha * alpha, surface.model);
}

// glTF's GGX distribution, height-correlated Smith visibility and Schlick's Fresnel term.
fn ml_pbr(point: MlShadingPoint, toward: vec3f, cosine: f32) -> vec3f {
    let between = dot(toward, point.toward_camera);
    let inverse_length = inverseSqrt(max(2.0 + 2.0 * between, 1e-8));
    let half_cosine = saturate((cosine + dot(point.normal, point.toward_camera)) * inverse_length);
    let away = 1.0 - (1.0 + between) * inverse_length;
    let fresnel = (away * away) * (away * away) * away;
    let a2 = point.alpha_squared;
    let spread = half_cosine * half_cosine * (a2 - 1.0) + 1.0;
    let masking = cosine * sqrt(a2 + (1.0 - a2) * point.view_cosine * point.view_cosine)
        + point.view_cosine * sqrt(a2 + (1.0 - a2) * cosine * cosine);
    let highlight = (0.5 / ML_PI) * a2 / (spread * spread * masking);
    return vec3f(1.0 - fresnel, highlight * (1.0 - fresnel), highlight * fresnel);
}

// Normalised, with the exponent that matches the roughness.
fn ml_phong(point: MlShadingPoint, toward: vec3f) -> vec3f {
    let exponent = clamp(0.5 / point.alpha_squared - 0.5, 1.0, 4096.0);
    let alignment = max(dot(reflect(-toward, point.normal), point.toward_camera), 1e-6);
    return vec3f(1.0, (exponent + 2.0) / (2.0 * ML_PI) * pow(alignment, exponent), 0.0);
}

fn ml_add_light(sums: ptr<function, ManylightSums>, point: MlShadingPoint, light: u32, visibility: f32) {
    let arrival = ml_arrival(light, point.position);
    let cosine = saturate(dot(point.normal, arrival.toward));
    var shares = vec3f(1.0, 0.0, 0.0);
    if point.model == MANYLIGHT_PBR {
        shares = ml_pbr(point, arrival.toward, cosine);
    } else if point.model == MANYLIGHT_PHONG || point.model == MANYLIGHT_GOURAUD {
        shares = ml_phong(point, arrival.toward);
    }
    let lux = arrival.lux * (cosine * visibility);
    (*sums).diffuse += lux * shares.x;
    (*sums).specular += lux * shares.y;
    (*sums).grazing += lux * shares.z;
}
