//! The build for the npm package, which browsers download. Only `js/scripts/build.ts` asks for it.

/// Whether to leave out what `docs/architecture.md` lists. It is a constant, so that every build
/// checks the code on both sides.
pub(crate) const IS_SLIM: bool = cfg!(gridhop_slim);
