//! Opening a model, and asking what is in it.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use super::pointer::{output, slice};
use super::status::*;
use crate::Model;

/// An open model. The caller provides the room; the contents are private. A zeroed one is closed.
#[repr(C)]
pub struct nerlet_model {
    private_: [u64; 64],
}

/// What a `nerlet_model` holds.
#[repr(C)]
struct Opened {
    seal: u32,
    model: MaybeUninit<Model<'static>>,
}

const _: () = assert!(size_of::<Opened>() <= size_of::<nerlet_model>());
const _: () = assert!(align_of::<Opened>() <= align_of::<nerlet_model>());

/// cbindgen:ignore
const OPEN: u32 = 0x6d52_454e;

/// Facts about a model.
#[repr(C)]
pub struct nerlet_info {
    /// Set this to sizeof(nerlet_info) first.
    pub size: u32,
    /// The length of the model.
    pub model_bytes: u32,
    /// How many kinds of entity it finds.
    pub label_count: u32,
    /// How many labels nerlet_label_tokens() can give.
    pub token_label_count: u32,
    /// How many columns each token must have. With 1, it can tag raw text.
    pub columns: u32,
}

/// # Safety
///
/// `model` is null, zeroed, or was given to `nerlet_model_open`, and stays so during `'a`.
pub(super) unsafe fn opened<'a>(model: *const nerlet_model) -> Outcome<&'a Model<'a>> {
    // SAFETY: as the caller promises, and `Opened` fits in a `nerlet_model`.
    let opened = unsafe { model.cast::<Opened>().as_ref() }.ok_or(NERLET_ERR_NULL)?;
    if opened.seal != OPEN {
        return Err(NERLET_ERR_NOT_OPEN);
    }
    // SAFETY: the seal is only set once the model has been written.
    Ok(unsafe { opened.model.assume_init_ref() })
}

/// Checks `len` bytes, in linear time, and uses them where they lie: in flash, in a mapping or in
/// an array, at any address. After a failure the model is closed. There is nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_model_open(
    model: *mut nerlet_model,
    bytes: *const c_void,
    len: usize,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the caller gives room for a `nerlet_model`, in which an `Opened` fits.
        let room = unsafe { output(model.cast::<Opened>()) }?;
        let opened = room.write(Opened { seal: 0, model: MaybeUninit::uninit() });
        // SAFETY: the caller keeps the bytes unchanged for as long as the model is used.
        let bytes = unsafe { slice(bytes.cast(), len) }?;
        opened.model.write(Model::open(bytes).map_err(from_model_error)?);
        opened.seal = OPEN;
        Ok(())
    })
}

/// Fills `info`, whose `size` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_model_info(
    model: *const nerlet_model,
    info: *mut nerlet_info,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract. `size` comes first in every version of the struct.
        let (model, size) = unsafe { (opened(model)?, info.cast::<u32>().as_ref()) };
        if (*size.ok_or(NERLET_ERR_NULL)? as usize) < size_of::<nerlet_info>() {
            return Err(NERLET_ERR_ARGUMENT);
        }
        // SAFETY: `size` says that there is room.
        unsafe { output(info) }?.write(nerlet_info {
            size: size_of::<nerlet_info>() as u32,
            model_bytes: model.as_bytes().len() as u32,
            label_count: model.label_count() as u32,
            token_label_count: model.token_label_count() as u32,
            columns: model.columns() as u32,
        });
        Ok(())
    })
}

/// # Safety
///
/// The header's contract.
unsafe fn give_name(
    model: *const nerlet_model,
    name: *mut *const c_char,
    find: impl for<'m> FnOnce(&Model<'m>) -> Option<&'m [u8]>,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: as the caller promises.
        let (model, name) = unsafe { (opened(model)?, output(name)?) };
        name.write(find(model).ok_or(NERLET_ERR_ARGUMENT)?.as_ptr().cast());
        Ok(())
    })
}

/// The name of an entity's label, such as "LOC". It lies in the model's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_model_label(
    model: *const nerlet_model,
    label: u16,
    name: *mut *const c_char,
) -> nerlet_status {
    // SAFETY: the header's contract.
    unsafe { give_name(model, name, |model| model.names.label(label.into())) }
}

/// The name of a label from nerlet_label_tokens(), such as "B-LOC".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_model_token_label(
    model: *const nerlet_model,
    label: u16,
    name: *mut *const c_char,
) -> nerlet_status {
    // SAFETY: the header's contract.
    unsafe { give_name(model, name, |model| model.names.token_label(label.into())) }
}

/// The name of a nerlet_entity.rule. It lies in the model. NERLET_ERR_ARGUMENT if there is no such
/// rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_model_rule(
    model: *const nerlet_model,
    rule: u16,
    name: *mut *const c_char,
) -> nerlet_status {
    // SAFETY: the header's contract.
    unsafe { give_name(model, name, |model| model.rule_name(rule.try_into().ok()?)) }
}

/// The number that entities called `name` have as their label. NERLET_ERR_ARGUMENT if none is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nerlet_model_find_label(
    model: *const nerlet_model,
    name: *const c_char,
    len: usize,
    label: *mut u16,
) -> nerlet_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (model, name, label) =
            unsafe { (opened(model)?, slice(name.cast(), len)?, output(label)?) };
        label.write(model.names.find_label(name).ok_or(NERLET_ERR_ARGUMENT)?);
        Ok(())
    })
}
