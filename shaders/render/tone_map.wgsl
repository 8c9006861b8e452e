// Curves from exposed radiance to linear display colours.

override AGX: bool = false;

// Khronos PBR Neutral: colours below the knee pass through, less the 4% that a dielectric reflects.
fn pbr_neutral(radiance: vec3f) -> vec3f {
    const KNEE = 0.76;
    let darkest = min(min(radiance.r, radiance.g), radiance.b);
    let color = radiance - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = max(max(max(color.r, color.g), color.b), KNEE);
    let squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(squeezed), color * (squeezed / peak), 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
fn agx(radiance: vec3f) -> vec3f {
    const INSET = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const OUTSET = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    let x = saturate((log2(max(INSET * radiance, vec3f(1e-10))) + 12.47393) / 16.5);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(OUTSET * curve, vec3f(1e-9), vec3f(1.0)), vec3f(2.2));
}

fn tone_map(radiance: vec3f) -> vec3f {
    if AGX {
        return agx(radiance);
    }
    return pbr_neutral(radiance);
}
