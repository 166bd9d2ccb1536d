//! Checks and reads what C passes. The `unsafe` functions ask that a pointer be null or point to what its type and
//! count say, for as long as the call lasts.

use std::{
    collections::BTreeSet,
    ffi::{CStr, c_char, c_void},
    mem::MaybeUninit,
    sync::{Mutex, MutexGuard, PoisonError},
};

use lavis::glam::{Affine3A, Mat4, Quat, Vec4};

use crate::{
    result::{LavisResult, Result, invalid, require},
    vulkan::VkRect2D,
};

/// No struct will grow this far, so a larger size was never set.
const MAX_STRUCT_SIZE: usize = 4096;

/// A struct that starts with its size. A new member goes at the end, past any padding that the struct had, and means
/// at 0 what the struct meant without it. It must add no padding, which C need not zero and an older library would
/// take for a member that is set.
///
/// # Safety
/// Its first member must be a `u32`, and all zeros must be a value of it.
pub unsafe trait Growable {
    /// Its size when it was first released.
    const FIRST_SIZE: usize;
}

/// Takes each struct with the member that was its last when it was first released.
macro_rules! growable {
    ($($name:ident .. $last:ident),* $(,)?) => {$(
        // SAFETY: its members are numbers, pointers, optional functions and `MaybeUninit`s.
        unsafe impl $crate::arguments::Growable for $name {
            const FIRST_SIZE: usize = {
                const fn size_of_member<T>(_: fn(&$name) -> &T) -> usize {
                    size_of::<T>()
                }
                assert!(std::mem::offset_of!($name, struct_size) == 0);
                let end = std::mem::offset_of!($name, $last) + size_of_member(|it| &it.$last);
                end.next_multiple_of(align_of::<$name>())
            };
        }
    )*};
}
pub(crate) use growable;

fn check_pointer<T>(pointer: *const T, name: &str) -> Result<()> {
    require(!pointer.is_null(), format_args!("`{name}` is null"))?;
    require(pointer.is_aligned(), format_args!("`{name}` is not aligned"))
}

unsafe fn struct_size<T: Growable>(pointer: *const T, name: &str) -> Result<usize> {
    check_pointer(pointer, name)?;
    let size = pointer.cast::<u32>().read() as usize;
    let is_plausible = (T::FIRST_SIZE..=MAX_STRUCT_SIZE).contains(&size);
    require(is_plausible, format_args!("the structSize of `{name}` is {size}, not {}", size_of::<T>()))?;
    Ok(size)
}

/// Members that the caller's header lacks are 0. Those that this library lacks must be.
pub unsafe fn read<T: Growable>(pointer: *const T, name: &str) -> Result<T> {
    let size = struct_size(pointer, name)?;
    let known = size.min(size_of::<T>());
    if (known..size).any(|at| pointer.cast::<u8>().add(at).read() != 0) {
        let cause = format!("`{name}` sets a member that only a later release of Lavis knows");
        return Err(LavisResult::ErrorUnsupported.because(cause));
    }
    let mut value = MaybeUninit::<T>::zeroed();
    value.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(pointer.cast(), known);
    Ok(value.assume_init())
}

pub unsafe fn read_optional<T: Growable>(pointer: *const T, name: &str) -> Result<Option<T>> {
    (!pointer.is_null()).then(|| read(pointer, name)).transpose()
}

/// Null reads as a struct of zeros.
pub unsafe fn read_or_default<T: Growable>(pointer: *const T, name: &str) -> Result<T> {
    Ok(read_optional(pointer, name)?.unwrap_or_else(|| std::mem::zeroed()))
}

/// With a count of 0, the pointer is ignored.
pub unsafe fn slice<'a, T>(pointer: *const T, count: impl TryInto<usize>, name: &str) -> Result<&'a [T]> {
    let fits =
        |count: &usize| count.checked_mul(size_of::<T>()).is_some_and(|size| size <= isize::MAX as usize);
    match count.try_into().ok().filter(fits) {
        None => Err(invalid(format_args!("`{name}` is longer than memory"))),
        Some(0) => Ok(&[]),
        Some(count) => check_pointer(pointer, name).map(|()| std::slice::from_raw_parts(pointer, count)),
    }
}

pub unsafe fn bytes<'a>(pointer: *const c_void, size: impl TryInto<usize>, name: &str) -> Result<&'a [u8]> {
    slice(pointer.cast(), size, name)
}

/// Null with a size of 0 gives none.
pub unsafe fn optional_bytes<'a>(
    pointer: *const c_void,
    size: usize,
    name: &str,
) -> Result<Option<&'a [u8]>> {
    (!pointer.is_null() || size > 0).then(|| bytes(pointer, size, name)).transpose()
}

/// A vertex attribute. Null gives none, and a stride of 0 means that there are no gaps.
pub unsafe fn strided<T>(pointer: *const c_void, stride: u32, count: u32, name: &str) -> Result<Vec<T>> {
    let stride = if stride == 0 { size_of::<T>() } else { stride as usize };
    require(stride >= size_of::<T>(), format_args!("the stride of `{name}` is less than one element"))?;
    let count = if pointer.is_null() { 0 } else { count as usize };
    Ok((0..count).map(|index| pointer.byte_add(index * stride).cast::<T>().read_unaligned()).collect())
}

pub unsafe fn floats<const N: usize>(pointer: *const f32, name: &str) -> Result<[f32; N]> {
    check_pointer(pointer, name)?;
    finite(pointer.cast::<[f32; N]>().read(), name)
}

pub unsafe fn optional_floats<const N: usize>(pointer: *const f32, name: &str) -> Result<Option<[f32; N]>> {
    (!pointer.is_null()).then(|| floats(pointer, name)).transpose()
}

pub unsafe fn optional_float(pointer: *const f32, name: &str) -> Result<Option<f32>> {
    Ok(optional_floats(pointer, name)?.map(|[value]| value))
}

pub fn finite<const N: usize>(values: [f32; N], name: &str) -> Result<[f32; N]> {
    let is_finite = values.iter().all(|value| value.is_finite());
    require(is_finite, format_args!("`{name}` holds a number that is not finite")).map(|()| values)
}

/// All zeros is no transform, so it stands for the identity.
pub fn affine(columns: [f32; 16], name: &str) -> Result<Affine3A> {
    let matrix = Mat4::from_cols_array(&finite(columns, name)?);
    if matrix == Mat4::ZERO {
        return Ok(Affine3A::IDENTITY);
    }
    let is_affine = matrix.row(3).abs_diff_eq(Vec4::W, 1e-3);
    require(
        is_affine,
        format_args!("the last row of `{name}` is not 0, 0, 0, 1; matrices are column-major"),
    )?;
    Ok(Affine3A::from_mat4(matrix))
}

pub unsafe fn transform(pointer: *const f32, name: &str) -> Result<Affine3A> {
    affine(floats(pointer, name)?, name)
}

/// All zeros stands for no rotation.
pub fn rotation(xyzw: [f32; 4], name: &str) -> Result<Quat> {
    let rotation = Quat::from_array(finite(xyzw, name)?);
    // Normalizing again would move the last bit.
    let unit = if rotation.is_normalized() { rotation } else { rotation.normalize() };
    Ok(if unit.is_finite() { unit } else { Quat::IDENTITY })
}

pub fn corner_and_size(area: VkRect2D, name: &str) -> Result<([u32; 2], [u32; 2])> {
    require(area.offset.x >= 0 && area.offset.y >= 0, format_args!("`{name}` has a negative offset"))?;
    Ok(([area.offset.x as u32, area.offset.y as u32], [area.extent.width, area.extent.height]))
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check_pointer(pointer, name)?;
    CStr::from_ptr(pointer).to_str().map_err(|_| invalid(format_args!("`{name}` is not UTF-8")))
}

pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(pointer, name)).transpose()
}

/// The graph keeps names for good, so each is stored once.
pub fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = lock(&NAMES);
    names.get(name).copied().unwrap_or_else(|| {
        let name = String::leak(name.into());
        names.insert(name);
        name
    })
}

/// Locks even after a panic, for what stays consistent through one.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// C may put any number in an enum, so it arrives as a `MaybeUninit`, which the header shows as the enum.
pub unsafe fn raw_enum<E>(value: MaybeUninit<E>) -> i32 {
    const { assert!(size_of::<E>() == size_of::<i32>()) };
    std::mem::transmute_copy(&value)
}

/// What the table gives for an enum's value.
pub unsafe fn choose<E: Copy, T: Copy>(value: MaybeUninit<E>, table: &[(E, T)], name: &str) -> Result<T> {
    let raw = raw_enum(value);
    let row = table.iter().find(|(known, _)| raw_enum(MaybeUninit::new(*known)) == raw);
    row.map(|(_, meaning)| *meaning).ok_or_else(|| invalid(format_args!("`{name}` cannot be {raw}")))
}

/// The inverse of `choose`. What C has no name for reads as the first row.
pub fn name_of<E: Copy, T: PartialEq>(meaning: T, table: &[(E, T)]) -> MaybeUninit<E> {
    MaybeUninit::new(table.iter().find(|row| row.1 == meaning).unwrap_or(&table[0]).0)
}

/// Refuses any bit above `highest`.
pub fn check_flags(flags: u32, highest: u32, name: &str) -> Result<()> {
    require(flags < 2 * highest, format_args!("`{name}` has an unknown bit: {flags:#x}"))
}

/// The mask of the bits that are on.
pub fn pack_flags(bits: impl IntoIterator<Item = (u32, bool)>) -> u32 {
    bits.into_iter().filter(|(_, is_on)| *is_on).fold(0, |mask, (bit, _)| mask | bit)
}

/// Where a result goes. It is checked before anything changes, and written last.
pub struct Out<T> {
    pointer: *mut T,
    /// The bytes to write.
    range: std::ops::Range<usize>,
}

pub unsafe fn out<T>(pointer: *mut T, name: &str) -> Result<Out<T>> {
    check_pointer(pointer, name).map(|()| Out { pointer, range: 0..size_of::<T>() })
}

/// It keeps its `structSize`, and gets only the members that fit in that.
pub unsafe fn out_struct<T: Growable>(pointer: *mut T, name: &str) -> Result<Out<T>> {
    Ok(Out { pointer, range: size_of::<u32>()..struct_size(pointer, name)?.min(size_of::<T>()) })
}

impl<T> Out<T> {
    pub fn put(self, value: T) -> Result<()> {
        let (from, to) = ((&raw const value).cast::<u8>(), self.pointer.cast::<u8>());
        // SAFETY: whoever made `self` vouched for these bytes.
        unsafe {
            to.add(self.range.start).copy_from_nonoverlapping(from.add(self.range.start), self.range.len())
        };
        Ok(())
    }
}

/// Vulkan's two calls: with no array it tells the count, and with one it fills that.
pub unsafe fn put_all<T: Copy>(values: &[T], count: *mut usize, array: *mut T) -> Result<()> {
    let written = out(count, "size")?;
    if array.is_null() {
        return written.put(values.len());
    }
    check_pointer(array, "the array")?;
    let room = count.read();
    written.put(values.len())?;
    if room < values.len() {
        return Err(LavisResult::Incomplete.because(""));
    }
    array.copy_from_nonoverlapping(values.as_ptr(), values.len());
    Ok(())
}

pub unsafe fn put_text(text: &str, size: *mut usize, buffer: *mut c_char) -> Result<()> {
    put_all(crate::result::c_string(text).as_bytes_with_nul(), size, buffer.cast())
}

/// What the engine passes to its own callbacks.
#[derive(Clone, Copy)]
pub struct UserData(pub *mut c_void);

// SAFETY: Lavis never follows it, and the header says on which threads each callback runs.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

#[cfg(test)]
mod tests {
    use super::*;

    /// As if `added` came in a later release.
    #[repr(C)]
    struct Grown {
        struct_size: u32,
        first: u32,
        added: u32,
    }
    growable!(Grown..first);

    #[test]
    fn a_struct_from_an_older_header_is_read_and_written_only_as_far_as_its_size() {
        let mut memory = [8, 5, 77];
        // SAFETY: the array is as large as the struct.
        unsafe {
            let read = read(memory.as_ptr().cast::<Grown>(), "info").unwrap();
            assert_eq!((read.first, read.added), (5, 0));
            let written = out_struct(memory.as_mut_ptr().cast::<Grown>(), "info").unwrap();
            written.put(Grown { struct_size: 0, first: 6, added: 7 }).unwrap();
        }
        assert_eq!(memory, [8u32, 6, 77]);
    }
}
