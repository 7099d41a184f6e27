//! Reads types, and the whole numbers that types and labels hold.

use super::numbers::whole_number;
use super::reader::{Meaning, Reader};
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::{Scalar, Texture, Type};

impl Reader {
    pub(super) fn type_name(&mut self) -> Result<Type, Unsupported> {
        let name = self.cursor().next()?;
        if let Some(Meaning::Type(ty)) = self.meaning(&name)? {
            return Ok(ty);
        }
        self.builtin_type(&name)?.ok_or_else(|| Unsupported::new(format!("the type `{name}` cannot be exported")))
    }

    /// Reads what follows the name of one of WGSL's own types. A bare `vec3` is abstract, and a bare `array` is void.
    pub(super) fn builtin_type(&mut self, name: &str) -> Result<Option<Type>, Unsupported> {
        let size = |digit: &u8| digit - b'0';
        Ok(Some(match name.as_bytes() {
            b"bool" => Type::BOOL,
            b"f32" => Type::FLOAT,
            b"i32" => Type::Number(Scalar::Int, 1),
            b"u32" => Type::Number(Scalar::Uint, 1),
            b"sampler" => Type::Sampler,
            b"sampler_comparison" => Type::ComparisonSampler,
            b"array" => self.array_type()?,
            b"ptr" => self.pointer_type()?,
            [b'v', b'e', b'c', width @ b'2'..=b'4', suffix @ ..] => {
                let scalar = match suffix {
                    b"f" => Scalar::Float,
                    b"i" => Scalar::Int,
                    b"u" => Scalar::Uint,
                    b"" => self.type_argument()?.and_then(|ty| ty.scalar()).unwrap_or(Scalar::Abstract),
                    _ => return Ok(None),
                };
                Type::Number(scalar, size(width))
            }
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..]
                if suffix.is_empty() || suffix == b"f" =>
            {
                self.type_argument()?;
                Type::Matrix { columns: size(columns), rows: size(rows) }
            }
            _ => {
                let Some(texture) = Texture::ALL.into_iter().find(|texture| texture.wgsl() == name) else {
                    return Ok(None);
                };
                self.type_argument()?;
                Type::Texture(texture)
            }
        }))
    }

    /// `<T>`, if it comes next.
    pub(super) fn type_argument(&mut self) -> Result<Option<Type>, Unsupported> {
        if !self.cursor().skip("<") {
            return Ok(None);
        }
        let ty = self.type_name()?;
        self.close_arguments()?;
        Ok(Some(ty))
    }

    fn close_arguments(&mut self) -> Result<(), Unsupported> {
        self.cursor().skip(",");
        self.cursor().expect(">")
    }

    fn array_type(&mut self) -> Result<Type, Unsupported> {
        if !self.cursor().skip("<") {
            return Ok(Type::Void);
        }
        let element = self.type_name()?;
        self.cursor().expect(",")?;
        let length = self.sum()?;
        let length = self.required_whole_value(&length)?;
        self.close_arguments()?;
        Ok(Type::Array(element.into(), length as u32))
    }

    fn pointer_type(&mut self) -> Result<Type, Unsupported> {
        self.cursor().expect("<")?;
        let _address_space = self.cursor().next()?;
        self.cursor().expect(",")?;
        let pointee = self.type_name()?;
        self.close_arguments()?;
        Ok(Type::Pointer(pointee.into()))
    }

    pub(super) fn required_whole_value(&self, expression: &Expression) -> Result<i64, Unsupported> {
        let message = "to be exported, an array's length or a case's label must be plain arithmetic on whole numbers";
        self.whole_value(expression).ok_or_else(|| Unsupported::new(message))
    }

    pub(super) fn whole_value(&self, expression: &Expression) -> Option<i64> {
        if !matches!(expression.ty, Type::Number(Scalar::Abstract | Scalar::Int | Scalar::Uint, 1)) {
            return None;
        }
        let arg = |at: usize| self.whole_value(expression.args.get(at)?);
        match &expression.form {
            Form::Literal(text) => whole_number(text),
            Form::Symbol(id) => self.whole_constants.get(id).copied(),
            Form::Construct => arg(0),
            Form::Unary("-") => arg(0)?.checked_neg(),
            Form::Binary("+") => arg(0)?.checked_add(arg(1)?),
            Form::Binary("-") => arg(0)?.checked_sub(arg(1)?),
            Form::Binary("*") => arg(0)?.checked_mul(arg(1)?),
            Form::Binary("/") => arg(0)?.checked_div(arg(1)?),
            Form::Binary("%") => arg(0)?.checked_rem(arg(1)?),
            Form::Binary("<<") => arg(0)?.checked_shl(arg(1)?.try_into().ok()?),
            Form::Binary(">>") => arg(0)?.checked_shr(arg(1)?.try_into().ok()?),
            Form::Binary("&") => Some(arg(0)? & arg(1)?),
            Form::Binary("|") => Some(arg(0)? | arg(1)?),
            Form::Builtin(name) if name == "min" => Some(arg(0)?.min(arg(1)?)),
            Form::Builtin(name) if name == "max" => Some(arg(0)?.max(arg(1)?)),
            _ => None,
        }
    }
}
