//! On this target a panic words a message that nothing prints, and then traps. Only the trap is
//! kept, as stable Rust has no flag for that.

use std::collections::HashSet;

use walrus::ir::{Instr, InstrSeq, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, DataKind, Function, FunctionId, Module};

pub fn strip(module: &mut Module) {
    let mut traps = Traps(module.funcs.iter().filter(is_from_std).map(Function::id).collect());
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut traps, function, function.entry_block());
    }
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = data.kind {
            blank_locations(&mut data.value, start as usize);
        }
    }
}

fn is_from_std(function: &&Function) -> bool {
    let name = function.name.as_deref().unwrap_or_default();
    matches!(name.split([':', '[']).next(), Some("core" | "alloc" | "std"))
}

/// Drops each call that never returns, if it is to one of these.
struct Traps(HashSet<FunctionId>);

impl VisitorMut for Traps {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        if let [.., (Instr::Call(call), _), (Instr::Unreachable(_), _)] = &block.instrs[..]
            && self.0.contains(&call.func)
        {
            block.instrs.remove(block.instrs.len() - 2);
        }
    }
}

/// A `Location` is four words: the address and length of a source file's name, a line and a column.
/// Zeros compress to nothing.
fn blank_locations(data: &mut [u8], start: usize) {
    let name_at = |place: usize| {
        let word = |at: usize| Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?) as usize);
        let (first, length) = (word(place)?.checked_sub(start)?, word(place + 4)?);
        let name = str::from_utf8(data.get(first..first + length)?).ok()?;
        let is_path = name.contains("src/") && name.bytes().all(|byte| byte.is_ascii_graphic());
        (is_path && name.ends_with(".rs")).then_some([place..place + 16, first..first + length])
    };
    let places = (0..data.len().saturating_sub(15)).step_by(4);
    for range in places.filter_map(name_at).flatten().collect::<Vec<_>>() {
        data[range].fill(0);
    }
}
