//! Replaces instructions that engines run slowly.

use std::collections::BTreeMap;

use walrus::ir::{
    BinaryOp, Binop, Call, Const, Instr, InstrSeq, LoadKind, MemArg, StoreKind, Value, VisitorMut,
    dfs_pre_order_mut,
};
use walrus::{FunctionBuilder, FunctionId, MemoryId, Module, ValType};

pub fn quicken(module: &mut Module) -> walrus::Result<()> {
    let memory = module.get_memory_id()?;
    // Those that nothing calls are dropped by wasm-opt.
    let lengths = (16..=512).step_by(4);
    let mut quicken = Quicken(lengths.map(|it| (it, copier(module, memory, it as u64))).collect());
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut quicken, function, function.entry_block());
    }
    Ok(())
}

/// A function that moves this many bytes, in vectors of which the last may overlap the one before.
/// It loads all before it stores any, so the two ranges may overlap too.
fn copier(module: &mut Module, memory: MemoryId, length: u64) -> FunctionId {
    let [to, from] = [(); 2].map(|()| module.locals.add(ValType::I32));
    let mut builder = FunctionBuilder::new(&mut module.types, &[ValType::I32; 2], &[]);
    let mut body = builder.name(format!("copy_{length}")).func_body();
    let vectors =
        (0..length.div_ceil(16)).map(|it| MemArg { align: 1, offset: (16 * it).min(length - 16) });
    for vector in vectors.clone().rev() {
        body.local_get(to).local_get(from).load(memory, LoadKind::V128, vector);
    }
    for vector in vectors {
        body.store(memory, StoreKind::V128, vector);
    }
    builder.finish(vec![to, from], &mut module.funcs)
}

/// Has the copier for each length.
struct Quicken(BTreeMap<i32, FunctionId>);

impl VisitorMut for Quicken {
    /// V8 leaves WebAssembly for each `memory.copy`, which takes far longer than moving a small struct.
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        for at in (1..block.len()).rev() {
            if let [
                (Instr::Const(Const { value: Value::I32(length) }), _),
                (Instr::MemoryCopy(_), _),
                ..,
            ] = block[at - 1..]
                && let Some(&func) = self.0.get(&length)
            {
                block[at - 1].0 = Call { func }.into();
                block.remove(at);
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
