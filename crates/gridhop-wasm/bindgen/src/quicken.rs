//! Replaces instructions that engines run slowly.

use std::collections::BTreeMap;

use walrus::ir::{
    BinaryOp, Binop, Call, Const, Instr, InstrSeq, Load, LoadKind, LocalGet, LocalSet, MemArg,
    Store, StoreKind, Value, VisitorMut, dfs_pre_order_mut,
};
use walrus::{FunctionBuilder, LocalId, MemoryId, Module, ValType};

/// The bytes of a tile's row of floats. Kernels copy so many that even a call would show.
const ROW: i32 = 64;

pub fn quicken(module: &mut Module) -> walrus::Result<()> {
    let (memory, mut copies) = (module.get_memory_id()?, BTreeMap::new());
    // wasm-opt drops the functions that nothing calls.
    for length in (16..=512).step_by(4) {
        let [to, from] = [(); 2].map(|()| module.locals.add(ValType::I32));
        let moves = copy(memory, [to, from], length as u64);
        if length == ROW {
            let operands = [from, to].map(|local| LocalSet { local }.into());
            copies.insert(length, operands.into_iter().chain(moves).collect());
            continue;
        }
        let mut builder = FunctionBuilder::new(&mut module.types, &[ValType::I32; 2], &[]);
        let mut body = builder.name(format!("copy_{length}")).func_body();
        moves.for_each(|instruction| _ = body.instr(instruction));
        let func = builder.finish(vec![to, from], &mut module.funcs);
        copies.insert(length, vec![Call { func }.into()]);
    }
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut Quicken(&copies), function, function.entry_block());
    }
    Ok(())
}

/// Moves this many bytes, in vectors of which the last may overlap the one before. It loads all
/// before it stores any, so the two ranges may overlap too.
fn copy(memory: MemoryId, ends: [LocalId; 2], length: u64) -> impl Iterator<Item = Instr> {
    let offsets = (0..length.div_ceil(16)).map(move |vector| (16 * vector).min(length - 16));
    let places = offsets.map(|offset| MemArg { align: 1, offset });
    let loads = places.clone().rev().flat_map(move |arg| {
        let [to, from] = ends.map(|local| LocalGet { local }.into());
        [to, from, Load { memory, kind: LoadKind::V128, arg }.into()]
    });
    loads.chain(places.map(move |arg| Store { memory, kind: StoreKind::V128, arg }.into()))
}

/// Has what stands for a copy of each length.
struct Quicken<'a>(&'a BTreeMap<i32, Vec<Instr>>);

impl VisitorMut for Quicken<'_> {
    /// V8 leaves WebAssembly for each `memory.copy`, which takes far longer than moving a small struct.
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        for at in (1..block.len()).rev() {
            if let (Instr::MemoryCopy(_), place) = block[at]
                && let Instr::Const(Const { value: Value::I32(length) }) = block[at - 1].0
                && let Some(copy) = self.0.get(&length)
            {
                block.splice(at - 1..=at, copy.iter().map(|it| (it.clone(), place)));
            }
        }
    }

    /// The `min` and `max` of vectors take eight instructions on x86, for the sake of NaN and -0, and
    /// their "pseudo" forms one. `fearless_simd` emits the first, but promises only the second.
    fn visit_binop_mut(&mut self, Binop { op }: &mut Binop) {
        match op {
            BinaryOp::F64x2Min => *op = BinaryOp::F64x2PMin,
            BinaryOp::F64x2Max => *op = BinaryOp::F64x2PMax,
            _ => {}
        }
    }
}
