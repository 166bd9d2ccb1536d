//! GLSL types as Rust types with the same bytes.

use std::collections::BTreeMap;

use spirq::ty::{ScalarType, StructType, Type};

pub struct Layouts {
    root: &'static str,
    /// Each struct's definition, by name.
    structs: BTreeMap<String, String>,
}

/// A Rust type's path and size.
pub struct Layout {
    pub path: String,
    size: usize,
}

impl Layouts {
    pub fn new(root: &'static str) -> Self {
        Self { root, structs: BTreeMap::new() }
    }

    pub fn code(&self) -> String {
        self.structs.values().map(String::as_str).collect()
    }

    /// Defines the structs in a buffer. A block that ends in an open array has only its element defined.
    pub fn define_block(&mut self, block: &Type) -> Result<(), String> {
        match block.as_struct().and_then(|block| block.members.last()).map(|member| &member.ty) {
            Some(Type::Array(array)) if array.nelement.is_none() => {
                self.padded(&array.element_ty, array.stride)
            }
            _ => self.of(block),
        }
        .map(drop)
    }

    pub fn of(&mut self, ty: &Type) -> Result<Layout, String> {
        self.padded(ty, None)
    }

    /// `stride` is the distance between the elements of the array that holds `ty`.
    fn padded(&mut self, ty: &Type, stride: Option<usize>) -> Result<Layout, String> {
        let root = self.root;
        let layout = match ty {
            Type::Scalar(scalar) => Layout { path: scalar_names(scalar)?.0.into(), size: 4 },
            Type::Vector(vector) => Layout {
                path: format!("{root}::glam::{}Vec{}", scalar_names(&vector.scalar_ty)?.1, vector.nscalar),
                size: 4 * vector.nscalar as usize,
            },
            Type::Matrix(matrix) if matrix.vector_ty.nscalar == 4 => match matrix.nvector as usize {
                4 => Layout { path: format!("{root}::glam::Mat4"), size: 64 },
                columns => Layout { path: format!("[{root}::glam::Vec4; {columns}]"), size: 16 * columns },
            },
            Type::Array(array) if array.nelement.is_some() => {
                let (element, count) =
                    (self.padded(&array.element_ty, array.stride)?, array.nelement.unwrap_or(0));
                Layout { path: format!("[{}; {count}]", element.path), size: element.size * count as usize }
            }
            Type::Struct(fields) => self.define(fields, stride)?,
            other => {
                return Err(format!("`{other}` has no Rust layout; use 32-bit scalars and columns of four"));
            }
        };
        match stride {
            Some(stride) if stride != layout.size => {
                Err(format!("an array of `{ty}` has gaps; use vec4 or std430"))
            }
            _ => Ok(layout),
        }
    }

    fn define(&mut self, fields: &StructType, stride: Option<usize>) -> Result<Layout, String> {
        let name = fields.name.clone().ok_or("a struct has no name")?;
        let (mut body, mut end) = (String::new(), 0);
        let pad = |body: &mut String, from: usize, to: usize| {
            if to > from {
                *body += &format!("    #[doc(hidden)] pub _pad{from}: [u32; {}],\n", (to - from) / 4);
            }
        };
        for member in &fields.members {
            let (layout, offset) = (self.of(&member.ty)?, member.offset.unwrap_or(end));
            pad(&mut body, end, offset);
            let field = member.name.as_deref().ok_or("a struct's member has no name")?;
            body += &format!("    #[doc = \"At byte {offset}.\"] pub r#{field}: {},\n", layout.path);
            end = offset + layout.size;
        }
        let size = stride.unwrap_or(end.next_multiple_of(16));
        pad(&mut body, end, size);
        let bytemuck = format!("{}::bytemuck", self.root);
        let definition = format!(
            "#[doc = \"GLSL's `{name}`.\"]\n\
             #[derive(Clone, Copy, Debug, PartialEq, {bytemuck}::Pod, {bytemuck}::Zeroable)]\n\
             #[bytemuck(crate = \"{bytemuck}\")]\n#[repr(C)]\npub struct {name} {{\n{body}}}\n\
             impl Default for {name} {{ fn default() -> Self {{ {bytemuck}::Zeroable::zeroed() }} }}\n\
             const _: () = assert!(size_of::<{name}>() == {size});\n"
        );
        if *self.structs.entry(name.clone()).or_insert_with(|| definition.clone()) != definition {
            return Err(format!("`{name}` has another layout in another place"));
        }
        Ok(Layout { path: name, size })
    }
}

/// Rust's name, and glam's prefix.
fn scalar_names(scalar: &ScalarType) -> Result<(&'static str, &'static str), String> {
    match scalar {
        ScalarType::Boolean => Ok(("bool", "B")),
        ScalarType::Float { bits: 32 } => Ok(("f32", "")),
        ScalarType::Integer { bits: 32, is_signed: true } => Ok(("i32", "I")),
        ScalarType::Integer { bits: 32, is_signed: false } => Ok(("u32", "U")),
        other => Err(format!("`{other}` has no Rust layout; use 32-bit scalars")),
    }
}
