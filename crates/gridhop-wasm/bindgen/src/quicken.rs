//! Replaces instructions that engines run slowly.

use walrus::ir::{BinaryOp, Binop, Call, Instr, InstrLocId, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionId, Module};

pub fn quicken(module: &mut Module) -> walrus::Result<()> {
    let copy = module.exports.get_func("quick_copy")?;
    for (_, function) in module.funcs.iter_local_mut().filter(|&(id, _)| id != copy) {
        dfs_pre_order_mut(&mut Quicken { copy }, function, function.entry_block());
    }
    Ok(())
}

struct Quicken {
    copy: FunctionId,
}

impl VisitorMut for Quicken {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        match instruction {
            Instr::MemoryCopy(_) => *instruction = Call { func: self.copy }.into(),
            // The `min` and `max` of vectors take eight instructions on x86, for the sake of NaN and
            // -0, and their "pseudo" forms one. `fearless_simd` emits the first, but promises only the second.
            Instr::Binop(Binop { op: op @ BinaryOp::F64x2Min }) => *op = BinaryOp::F64x2PMin,
            Instr::Binop(Binop { op: op @ BinaryOp::F64x2Max }) => *op = BinaryOp::F64x2PMax,
            _ => {}
        }
    }
}
