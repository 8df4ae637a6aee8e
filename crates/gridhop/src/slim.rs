//! The build for the npm package, which browsers download. Only `js/scripts/build.ts` asks for it.

/// Whether hub labels, measures and the progress of a path are left out. It is a constant, so that
/// the compiler checks their code and then drops it.
pub(crate) const IS_SLIM: bool = cfg!(gridhop_slim);
