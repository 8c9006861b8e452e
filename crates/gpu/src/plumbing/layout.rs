//! Keeps Rust structs in step with their WGSL twins.

use manylight_shaders::Program;

use super::Reflection;

/// Declares a struct that a shader reads, and a test that each field lies where the WGSL struct of
/// the given name has it. Fields that start with an underscore are padding.
#[doc(hidden)]
#[macro_export]
macro_rules! shader_struct {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident as $wgsl:literal {
        $($field_visibility:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name { $($field_visibility $field: $type,)* }

        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field)),)*];
            $crate::plumbing::assert_layout($wgsl, &fields, size_of::<$name>());
        }
    };
}

/// Panics unless naga gives the struct these offsets and this size.
pub fn assert_layout(name: &str, fields: &[(&str, usize)], size: usize) {
    let declaration = format!("struct {name} {{");
    let wgsl = Program::all()
        .into_iter()
        .map(|program| program.wgsl(1))
        .find(|wgsl| wgsl.contains(&declaration));
    let module = Reflection::new(&wgsl.expect("a program declares the struct")).0;
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("{name} is no struct");
    };
    let in_wgsl: Vec<_> = members
        .iter()
        .map(|member| (member.name.as_deref().unwrap_or(""), member.offset as usize))
        .collect();
    let in_rust: Vec<_> =
        fields.iter().copied().filter(|(field, _)| !field.starts_with('_')).collect();
    assert_eq!((in_rust, size), (in_wgsl, *span as usize));
}
