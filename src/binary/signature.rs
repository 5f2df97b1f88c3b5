//! What DWARF says that a function takes and returns, as far as that shows an allocator.

use gimli::{AttributeValue, DebuggingInformationEntry, Reader, UnitOffset, UnitRef};

use crate::profile::Signature;

/// Damaged DWARF may refer in a circle.
const MOST_STEPS: usize = 16;
/// An arena, a size and an alignment, or an arena, a block and its old and new sizes.
const MOST_PARAMETERS: usize = 4;

type Entry<R> = DebuggingInformationEntry<R>;

/// Of the function, or the inlined call of one, at this offset.
pub(super) fn of_function<R: Reader>(
    unit: UnitRef<'_, R>,
    offset: UnitOffset<R::Offset>,
) -> Option<Signature> {
    let function = declaration(unit, unit.entry(offset).ok()?)?;
    // A function that returns nothing looks like one whose types were left out.
    let result = plain_type(unit, &function)?;
    if !is_untyped_memory(unit, &result) {
        return Some(Signature::Other);
    }
    let mut tree = unit.entries_tree(Some(function.offset())).ok()?;
    let (mut children, mut parameters) = (tree.root().ok()?.children(), vec![]);
    while let Some(child) = children.next().ok()? {
        if child.entry().tag() == gimli::DW_TAG_formal_parameter {
            parameters.push(plain_type(unit, child.entry()));
        }
    }
    let takes_size = parameters.iter().flatten().any(is_size);
    Some(match parameters.len() {
        ..=MOST_PARAMETERS if takes_size => Signature::SizeToMemory,
        ..=1 => Signature::Memory,
        _ => Signature::Unknown,
    })
}

fn referred<R: Reader>(
    unit: UnitRef<'_, R>,
    entry: &Entry<R>,
    attribute: gimli::DwAt,
) -> Option<Entry<R>> {
    let AttributeValue::UnitRef(offset) = entry.attr_value(attribute)? else { return None };
    unit.entry(offset).ok()
}

/// Only the entry that declares a function has its types.
fn declaration<R: Reader>(unit: UnitRef<'_, R>, entry: Entry<R>) -> Option<Entry<R>> {
    let earlier = |entry: &Entry<R>| {
        referred(unit, entry, gimli::DW_AT_abstract_origin)
            .or_else(|| referred(unit, entry, gimli::DW_AT_specification))
    };
    std::iter::successors(Some(entry), earlier).take(MOST_STEPS).last()
}

/// The entry's type, behind any other names and qualifiers.
fn plain_type<R: Reader>(unit: UnitRef<'_, R>, entry: &Entry<R>) -> Option<Entry<R>> {
    let type_of = |entry: &Entry<R>| referred(unit, entry, gimli::DW_AT_type);
    let is_plain = |entry: &Entry<R>| {
        !matches!(
            entry.tag(),
            gimli::DW_TAG_typedef | gimli::DW_TAG_const_type | gimli::DW_TAG_restrict_type
        )
    };
    std::iter::successors(type_of(entry), type_of).take(MOST_STEPS).find(is_plain)
}

/// C's `void *`, and Rust's `*mut u8` and `NonNull<u8>`.
fn is_untyped_memory<R: Reader>(unit: UnitRef<'_, R>, result: &Entry<R>) -> bool {
    let name = result.attr_value(gimli::DW_AT_name).and_then(|name| unit.attr_string(name).ok());
    let is_rusts = name.is_some_and(|name| {
        name.to_slice().is_ok_and(|name| matches!(&*name, b"*mut u8" | b"NonNull<u8>"))
    });
    is_rusts
        || (result.tag() == gimli::DW_TAG_pointer_type
            && result.attr_value(gimli::DW_AT_type).is_none())
}

fn is_size<R: Reader>(parameter: &Entry<R>) -> bool {
    matches!(
        parameter.attr_value(gimli::DW_AT_encoding),
        Some(AttributeValue::Encoding(gimli::DW_ATE_unsigned | gimli::DW_ATE_signed))
    )
}
