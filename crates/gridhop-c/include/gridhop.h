// gridhop: exact shortest paths on grids.
//
// Errors. A function that can fail returns a GridhopStatus, and gridhop_error_message says why.
// That there is no route is an answer, not an error.
//
// Arguments. A pointer may be NULL only where that is said, or for an array whose count is 0. An
// array holds as many items as its count says. A string is UTF-8 and ends in a zero. No output may
// overlap another argument. Inputs are copied: none is used after the call has returned. A list of
// all cells has x changing fastest, then y, then the floor.
//
// Ownership. A handle that a function writes to an output is the caller's, to be freed once by the
// `_free` function of its type, which also takes NULL. A call that fails writes NULL there. Handles
// do not depend on each other, and may be freed in any order. For later questions the library keeps
// up to 64 MiB of scratch memory for each thread that has asked, as much again for its jobs, and up
// to 32 MiB from freed fields.
//
// Threads. Any handle may move between threads. Any number of calls may share one through `const`
// pointers at once. A call that takes it through another pointer needs it to itself.
//
// Later releases may add functions, constants, and fields at the end of a struct that begins with
// `struct_size`. All else stays as it is.

#ifndef GRIDHOP_H
#define GRIDHOP_H

// Generated from the crate gridhop-c by cbindgen. Edit its sources, not this file.

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The cost of a cell that cannot be entered, and of a route that does not exist: infinity. Code
// that is compiled with -ffast-math cannot rely on `== GRIDHOP_WALL`, and should test `> 1e300`.
#define GRIDHOP_WALL HUGE_VAL

// The cheapest cost and route of every cell, from the nearest source or to the nearest goal. Edits
// of the grid do not change it until it is updated.
typedef struct GridhopField GridhopField;

// A field that is made a slice at a time, as a `GridhopPathJob` finds a path.
typedef struct GridhopFieldJob GridhopFieldJob;

// Floors of cells, with their rules, portals and units. It can be edited at any time, with nothing
// to rebuild. An edit with a bad argument changes nothing.
typedef struct GridhopGrid GridhopGrid;

// Options for any number of questions, of any grids. Every question takes NULL for none.
//
// Setting one replaces what it was. Its numbers, positions and names are checked by the question.
// To do without `size` or `within` again, make new options, which takes no time to speak of.
typedef struct GridhopOptions GridhopOptions;

// A route, or the lack of one. It never changes. The arrays and strings that it gives are its own,
// and last until it is freed. An empty array is NULL.
typedef struct GridhopPath GridhopPath;

// A path that is found a slice at a time. It answers for the grid as that was when the job began,
// so the grid may be edited meanwhile.
typedef struct GridhopPathJob GridhopPathJob;

// `GRIDHOP_OK`, or one of `GRIDHOP_ERROR_*`. Take any other value for an error too.
typedef int32_t GridhopStatus;

// The size of a grid.
typedef struct {
  // The number of columns.
  uint32_t width;
  // The number of rows.
  uint32_t height;
  // The number of floors: 1 or more.
  uint32_t floors;
} GridhopSize;

// A cell's position, counted from 0 at the top left.
typedef struct {
  // The column.
  uint32_t x;
  // The row.
  uint32_t y;
  // The floor.
  uint32_t floor;
} GridhopPos;

// Which cells are neighbours: one of `GRIDHOP_MOVES_*`.
typedef int32_t GridhopMoves;

// What a step costs: one of `GRIDHOP_STEP_*`.
typedef int32_t GridhopStep;

// When a diagonal step may pass a corner: one of `GRIDHOP_CORNERS_*`.
typedef int32_t GridhopCorners;

// Which opposite edges are joined: one of `GRIDHOP_WRAP_*`.
typedef int32_t GridhopWrap;

// The rules of movement. Read a grid's, change some, and set them.
typedef struct {
  // Set it to `sizeof(GridhopRules)` first. It tells later releases which fields there are.
  size_t struct_size;
  // The length of a diagonal step, from 1 to 2. At first, the square root of 2.
  double diagonal;
  // At first, `GRIDHOP_MOVES_4`.
  GridhopMoves moves;
  // At first, `GRIDHOP_STEP_ENTER`.
  GridhopStep step;
  // At first, `GRIDHOP_CORNERS_NEVER`.
  GridhopCorners corners;
  // At first, `GRIDHOP_WRAP_NONE`.
  GridhopWrap wrap;
} GridhopRules;

// A side of a square cell: one of `GRIDHOP_SIDE_*`. Each is also its bit in a mask.
typedef int32_t GridhopSide;

// Which jumps a portal allows: one of `GRIDHOP_PORTAL_*`.
typedef int32_t GridhopPortalKind;

// Names a portal of one grid and its copies. It is never 0, and no other portal ever has it.
typedef uint64_t GridhopPortalId;

// Is told often, on the calling thread, of the work done and the work in all. It returns false to
// cancel. It may not use the grid, throw, or leave by `longjmp`.
typedef bool (*GridhopProgress)(void *user_data, uint64_t done, uint64_t total);

// Whether to answer through an index: one of `GRIDHOP_INDEX_*`.
typedef int32_t GridhopIndexUse;

// What sort of route a path has: one of `GRIDHOP_PATH_*`.
typedef int32_t GridhopPathStatus;

// Why there is no route: the first of `GRIDHOP_REASON_*` that applies. Later releases may add some.
typedef int32_t GridhopReason;

// The call did its work.
#define GRIDHOP_OK 0

// A pointer is NULL, a number is out of range, or a handle is in no state for the call.
#define GRIDHOP_ERROR_ARGUMENT 1

// A position is outside the grid.
#define GRIDHOP_ERROR_OUTSIDE 2

// The grid has no such unit, kind, portal, or name or tag of a portal.
#define GRIDHOP_ERROR_UNKNOWN 3

// The memory for the work could not be had.
#define GRIDHOP_ERROR_OUT_OF_MEMORY 4

// A bug in gridhop. Free the handles that the call was given, and do not use them again.
#define GRIDHOP_ERROR_INTERNAL 5

// The progress callback asked to stop.
#define GRIDHOP_ERROR_CANCELLED 6

// Squares that share a side.
#define GRIDHOP_MOVES_4 4

// Squares that share a side or a corner.
#define GRIDHOP_MOVES_8 8

// Those, and the knight's steps.
#define GRIDHOP_MOVES_16 16

// Hexagons whose odd rows sit half a cell to the right.
#define GRIDHOP_MOVES_HEX_ODD_R 60

// Hexagons whose even rows sit half a cell to the right.
#define GRIDHOP_MOVES_HEX_EVEN_R 61

// Hexagons whose odd columns sit half a cell down.
#define GRIDHOP_MOVES_HEX_ODD_Q 62

// Hexagons whose even columns sit half a cell down.
#define GRIDHOP_MOVES_HEX_EVEN_Q 63

// A step costs its length times the cell entered.
#define GRIDHOP_STEP_ENTER 0

// A step costs its length times the mean of both cells.
#define GRIDHOP_STEP_MEAN 1

// Both L-shaped walks round a diagonal step must be clear.
#define GRIDHOP_CORNERS_NEVER 0

// One of them must be clear.
#define GRIDHOP_CORNERS_ONE 1

// One must be free of closed sides, so a step may squeeze between two walls.
#define GRIDHOP_CORNERS_ALWAYS 2

// No edges are joined.
#define GRIDHOP_WRAP_NONE 0

// Left and right are joined.
#define GRIDHOP_WRAP_X 1

// Top and bottom are joined.
#define GRIDHOP_WRAP_Y 2

// Both pairs are joined.
#define GRIDHOP_WRAP_BOTH 3

// Towards lower y.
#define GRIDHOP_SIDE_NORTH 1

// Towards higher x.
#define GRIDHOP_SIDE_EAST 2

// Towards higher y.
#define GRIDHOP_SIDE_SOUTH 4

// Towards lower x.
#define GRIDHOP_SIDE_WEST 8

// Jumps from any of its cells to any other.
#define GRIDHOP_PORTAL_GROUP 0

// A jump from the first of its two cells to the second.
#define GRIDHOP_PORTAL_LINK 1

// Jumps both ways between its two cells.
#define GRIDHOP_PORTAL_TWO_WAY 2

// A link whose first cell cannot be left on foot, even while the link is off.
#define GRIDHOP_PORTAL_FORCED 3

// Use the grid's index where that pays. A large matrix or batch may build one for itself.
#define GRIDHOP_INDEX_AUTO 0

// Use an index, and build one for the question if need be.
#define GRIDHOP_INDEX_ALWAYS 1

// Use no index.
#define GRIDHOP_INDEX_NEVER 2

// There is no route.
#define GRIDHOP_PATH_NONE 0

// The route is the cheapest to a goal.
#define GRIDHOP_PATH_FOUND 1

// No goal was reached, and the route ends as near to one as it can.
#define GRIDHOP_PATH_CLOSEST 2

// The route is only the best so far of a job.
#define GRIDHOP_PATH_PARTIAL 3

// There is a route, or the path came from `gridhop_field_path`.
#define GRIDHOP_REASON_NONE 0

// Every start is a wall.
#define GRIDHOP_REASON_START_IS_WALL 1

// Every goal is a wall or is avoided.
#define GRIDHOP_REASON_GOAL_IS_WALL 2

// No goal can be reached within `max_cost`.
#define GRIDHOP_REASON_OVER_LIMIT 3

// No goal can be reached.
#define GRIDHOP_REASON_UNREACHABLE 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.2.0". The string is never freed.
const char *gridhop_version(void);

// Why the latest call to fail on this thread did so, and how to mend it; at first, "".
//
// The string is the library's, and lasts until another call fails on this thread or that ends.
// Its wording may change in any release.
const char *gridhop_error_message(void);

// Makes a four-way grid with a cost for each cell: from 0 to 1e15, or `GRIDHOP_WALL`.
GridhopStatus gridhop_grid_new(GridhopSize size,
                               const double *costs,
                               size_t count,
                               GridhopGrid **grid);

// Makes a four-way grid whose cells all have one cost.
GridhopStatus gridhop_grid_filled(GridhopSize size, double cost, GridhopGrid **grid);

// Makes a four-way grid with a code for each cell, where code `c` costs `kind_costs[c]`.
//
// Each code with a cost is a kind, which cells can be given later and units can price their own way.
GridhopStatus gridhop_grid_from_codes(GridhopSize size,
                                      const uint8_t *codes,
                                      size_t count,
                                      const double *kind_costs,
                                      size_t kind_count,
                                      GridhopGrid **grid);

// Makes a copy, which takes no time for the cells. Ids of portals hold for both.
GridhopStatus gridhop_grid_clone(const GridhopGrid *grid, GridhopGrid **copy);

// Frees a grid. Its paths, fields and jobs go on working.
void gridhop_grid_free(GridhopGrid *grid);

// The width, the height and the number of floors.
GridhopStatus gridhop_grid_size(const GridhopGrid *grid, GridhopSize *size);

// The cost of a cell.
GridhopStatus gridhop_grid_cost(const GridhopGrid *grid, GridhopPos pos, double *cost);

// The costs of all cells. `count` must be their number.
GridhopStatus gridhop_grid_costs(const GridhopGrid *grid, double *costs, size_t count);

// The kind of a cell, or -1 if the grid has no kinds or the cell was given a plain cost.
GridhopStatus gridhop_grid_kind(const GridhopGrid *grid, GridhopPos pos, int32_t *kind);

// Fills in the rules. Their `struct_size` must have been set.
GridhopStatus gridhop_grid_rules(const GridhopGrid *grid, GridhopRules *rules);

// Changes the rules. One that means nothing under the chosen moves is ignored.
GridhopStatus gridhop_grid_set_rules(GridhopGrid *grid, const GridhopRules *rules);

// Changes the cost of a cell. It then has no kind, and costs this for every unit.
GridhopStatus gridhop_grid_set_cost(GridhopGrid *grid, GridhopPos pos, double cost);

// Adds a kind to a grid that was made from codes, and gives its code. It can have 255 in all.
//
// The kind costs `cost`, but `unit_costs[i]` for the unit named `units[i]`.
GridhopStatus gridhop_grid_add_kind(GridhopGrid *grid,
                                    double cost,
                                    const char *const *units,
                                    const double *unit_costs,
                                    size_t unit_count,
                                    uint8_t *kind);

// Changes the kind of a cell, and so its cost for the grid and for each unit.
GridhopStatus gridhop_grid_set_kind(GridhopGrid *grid, GridhopPos pos, uint8_t kind);

// Changes the kind of the rectangle of cells that has these two corners.
GridhopStatus gridhop_grid_fill_kind(GridhopGrid *grid,
                                     GridhopPos corner,
                                     GridhopPos opposite,
                                     uint8_t kind);

// Closes or opens a side. The cell cannot be left that way, but can be entered, as over a ledge.
GridhopStatus gridhop_grid_set_closed(GridhopGrid *grid,
                                      GridhopPos pos,
                                      GridhopSide side,
                                      bool closed);

// Closes or opens a side together with the side that faces it.
GridhopStatus gridhop_grid_set_thin_wall(GridhopGrid *grid,
                                         GridhopPos pos,
                                         GridhopSide side,
                                         bool closed);

// Replaces all closed sides by a mask for each cell: a sum of `GRIDHOP_SIDE_*`.
GridhopStatus gridhop_grid_set_closed_masks(GridhopGrid *grid, const uint8_t *masks, size_t count);

// Adds a portal. A jump costs `cost`, and nothing for either cell.
//
// A question or a unit turns it off by its name or any of its tags. `name` and `id` may be NULL.
GridhopStatus gridhop_grid_add_portal(GridhopGrid *grid,
                                      GridhopPortalKind kind,
                                      const GridhopPos *cells,
                                      size_t count,
                                      double cost,
                                      const char *name,
                                      const char *const *tags,
                                      size_t tag_count,
                                      GridhopPortalId *id);

// Removes a portal. To change one, add it again in its new form.
GridhopStatus gridhop_grid_remove_portal(GridhopGrid *grid, GridhopPortalId id);

// Adds a unit, in place of any that has its name. That takes a pass over the map.
//
// It covers `size` by `size` cells, from 1 to 16, and its position is the top left one. It pays
// `kind_costs[i]` for `kinds[i]`, and what the grid says for other cells. It cannot use the portals
// whose name or tag is in `without`.
GridhopStatus gridhop_grid_add_unit(GridhopGrid *grid,
                                    const char *name,
                                    uint32_t size,
                                    const uint8_t *kinds,
                                    const double *kind_costs,
                                    size_t kind_count,
                                    const char *const *without,
                                    size_t without_count);

// Removes a unit. Its fields keep their answers, but cannot be updated.
GridhopStatus gridhop_grid_remove_unit(GridhopGrid *grid, const char *name);

// Prepares an index, after which paths, matrices and batches are much quicker.
//
// It serves one `unit`, or with NULL the questions that name none. `threads` is the most to use, or
// 0 for all cores. After an edit, questions search until this is called again. `progress` may be
// NULL, and is given `user_data`. A build that is cancelled leaves no index, and questions search.
GridhopStatus gridhop_grid_build_index(GridhopGrid *grid,
                                       const char *unit,
                                       uint32_t threads,
                                       GridhopProgress progress,
                                       void *user_data);

// Frees the grid's index, and those of its units.
GridhopStatus gridhop_grid_drop_index(GridhopGrid *grid);

// Sets the most bytes that each index may take. A change drops those that there are.
//
// 0 is the default: half of the machine's memory, and at most 4 GiB.
GridhopStatus gridhop_grid_set_index_budget(GridhopGrid *grid, size_t bytes);

// Makes options of which none is set.
GridhopStatus gridhop_options_new(GridhopOptions **options);

// Frees options. The fields and jobs that were given them keep their own copies.
void gridhop_options_free(GridhopOptions *options);

// Asks for one of the grid's units, or with NULL for none.
GridhopStatus gridhop_options_set_unit(GridhopOptions *options, const char *name);

// Gives the walker a size from 1 to 16, in place of its unit's.
//
// A grid's first question with a new size takes as long as adding a unit.
GridhopStatus gridhop_options_set_size(GridhopOptions *options, uint32_t size);

// Returns nothing dearer than this. The search ends there, so a low limit is quick.
GridhopStatus gridhop_options_set_max_cost(GridhopOptions *options, double max_cost);

// Adds `costs[i]`, 0 or more, to `cells[i]`: danger, or crowds. Repeats add up.
GridhopStatus gridhop_options_set_penalty(GridhopOptions *options,
                                          const GridhopPos *cells,
                                          const double *costs,
                                          size_t count);

// Makes cells walls. A path's starts and a field's sources or goals are spared.
GridhopStatus gridhop_options_set_avoid(GridhopOptions *options,
                                        const GridhopPos *cells,
                                        size_t count);

// Makes zones of control: a position that covers one of these cells can be entered, but not left.
//
// A path's starts and the sources of a field from them are spared.
GridhopStatus gridhop_options_set_stop_at(GridhopOptions *options,
                                          const GridhopPos *cells,
                                          size_t count);

// Turns off the portals that have these names or tags.
GridhopStatus gridhop_options_set_without(GridhopOptions *options,
                                          const char *const *names,
                                          size_t count);

// Where a path reaches no goal, ends it as near to one as it can get.
GridhopStatus gridhop_options_set_closest(GridhopOptions *options, bool closest);

// Ends a path at any position that covers a cell this near to a goal, over open ground.
GridhopStatus gridhop_options_set_within(GridhopOptions *options, double radius);

// Gives paths their waypoints.
GridhopStatus gridhop_options_set_waypoints(GridhopOptions *options, bool waypoints);

// Sets the most threads for a batch or a matrix. The default, 0, is all cores.
GridhopStatus gridhop_options_set_threads(GridhopOptions *options, uint32_t threads);

// Sets whether to answer through an index. Costs are the same either way.
GridhopStatus gridhop_options_set_index(GridhopOptions *options, GridhopIndexUse index);

// The cheapest route from any start to any goal. Where there is none, the path says why.
//
// Here and below, `starting_costs` is NULL, or has a cost for each start, which may be negative.
GridhopStatus gridhop_grid_path(const GridhopGrid *grid,
                                const GridhopPos *starts,
                                const double *starting_costs,
                                size_t start_count,
                                const GridhopPos *goals,
                                size_t goal_count,
                                const GridhopOptions *options,
                                GridhopPath **path);

// Only the cost of `gridhop_grid_path`, which is infinity where there is no route.
GridhopStatus gridhop_grid_path_cost(const GridhopGrid *grid,
                                     const GridhopPos *starts,
                                     const double *starting_costs,
                                     size_t start_count,
                                     const GridhopPos *goals,
                                     size_t goal_count,
                                     const GridhopOptions *options,
                                     double *cost);

// Whether `gridhop_grid_path` would reach a goal. With `avoid`: would a tower there block the way?
GridhopStatus gridhop_grid_connected(const GridhopGrid *grid,
                                     const GridhopPos *starts,
                                     const double *starting_costs,
                                     size_t start_count,
                                     const GridhopPos *goals,
                                     size_t goal_count,
                                     const GridhopOptions *options,
                                     bool *connected);

// Whether the straight line between two centres is clear: each move along it is a legal step.
GridhopStatus gridhop_grid_line_of_sight(const GridhopGrid *grid,
                                         GridhopPos from,
                                         GridhopPos to,
                                         const GridhopOptions *options,
                                         bool *clear);

// The cheapest route to every cell from its nearest source.
GridhopStatus gridhop_grid_field_from(const GridhopGrid *grid,
                                      const GridhopPos *sources,
                                      const double *starting_costs,
                                      size_t count,
                                      const GridhopOptions *options,
                                      GridhopField **field);

// The cheapest route from every cell to its nearest goal.
GridhopStatus gridhop_grid_field_to(const GridhopGrid *grid,
                                    const GridhopPos *goals,
                                    const double *starting_costs,
                                    size_t count,
                                    const GridhopOptions *options,
                                    GridhopField **field);

// The cost from each of some points, a row each, to each of some others; infinity for no route.
//
// `cost_count` must be `from_count` times `to_count`.
GridhopStatus gridhop_grid_matrix(const GridhopGrid *grid,
                                  const GridhopPos *from,
                                  size_t from_count,
                                  const GridhopPos *to,
                                  size_t to_count,
                                  const GridhopOptions *options,
                                  double *costs,
                                  size_t cost_count);

// A path from each `starts[i]` to `goals[i]`, found on all cores. Free each of the `count` paths.
GridhopStatus gridhop_grid_batch(const GridhopGrid *grid,
                                 const GridhopPos *starts,
                                 const GridhopPos *goals,
                                 size_t count,
                                 const GridhopOptions *options,
                                 GridhopPath **paths);

// Only the `count` costs of `gridhop_grid_batch`; infinity for no route.
GridhopStatus gridhop_grid_batch_costs(const GridhopGrid *grid,
                                       const GridhopPos *starts,
                                       const GridhopPos *goals,
                                       size_t count,
                                       const GridhopOptions *options,
                                       double *costs);

// Whether there is a route, and of what sort.
GridhopStatus gridhop_path_status(const GridhopPath *path, GridhopPathStatus *status);

// Why there is no route.
GridhopStatus gridhop_path_reason(const GridhopPath *path, GridhopReason *reason);

// The cost of all steps and jumps, with the starting cost; infinity where there is no route.
GridhopStatus gridhop_path_cost(const GridhopPath *path, double *cost);

// Every cell in order, with both ends.
GridhopStatus gridhop_path_cells(const GridhopPath *path, const GridhopPos **cells, size_t *count);

// The cost so far at each cell.
GridhopStatus gridhop_path_costs(const GridhopPath *path, const double **costs, size_t *count);

// The cells between which to walk in straight lines, if the options asked for them.
GridhopStatus gridhop_path_waypoints(const GridhopPath *path,
                                     const GridhopPos **waypoints,
                                     size_t *count);

// For each jump, where the cell that it lands on stands among the cells. Other moves are steps.
GridhopStatus gridhop_path_jumps(const GridhopPath *path, const size_t **jumps, size_t *count);

// The name of the portal of a jump, counted from 0, or NULL if that has none.
GridhopStatus gridhop_path_jump_name(const GridhopPath *path, size_t jump, const char **name);

// Frees a path.
void gridhop_path_free(GridhopPath *path);

// The cost of a cell, which is infinity where there is no route.
GridhopStatus gridhop_field_cost(const GridhopField *field, GridhopPos pos, double *cost);

// The costs of all cells. `count` must be their number.
GridhopStatus gridhop_field_costs(const GridhopField *field, double *costs, size_t count);

// The cell one step or jump nearer to the source or goal.
//
// Where `pos` is one, or has no route, it is `pos`, and `found`, which may be NULL, is false.
GridhopStatus gridhop_field_next(const GridhopField *field,
                                 GridhopPos pos,
                                 GridhopPos *next,
                                 bool *found);

// Like `gridhop_field_next`, but a cell up to 16 steps along, to which a straight line leads.
GridhopStatus gridhop_field_waypoint(const GridhopField *field,
                                     GridhopPos pos,
                                     GridhopPos *waypoint,
                                     bool *found);

// The source or goal that a cell's route belongs to.
//
// Where `pos` has no route it is `pos`, and `found`, which may be NULL, is false.
GridhopStatus gridhop_field_nearest(const GridhopField *field,
                                    GridhopPos pos,
                                    GridhopPos *nearest,
                                    bool *found);

// A cell's whole route, in the order of walking: from its source, or to its goal.
GridhopStatus gridhop_field_path(const GridhopField *field, GridhopPos pos, GridhopPath **path);

// The cells that have a route, in the order of the grid's cells, and their costs.
//
// `count` is the number of all of them, of which the first `capacity` are written.
GridhopStatus gridhop_field_reached(const GridhopField *field,
                                    GridhopPos *cells,
                                    double *costs,
                                    size_t capacity,
                                    size_t *count);

// Works out the routes of all cells now, which makes `gridhop_field_next` several times as quick.
//
// A large field otherwise does so a little at a time, as routes are asked for.
GridhopStatus gridhop_field_read_routes(const GridhopField *field);

// Brings the field up to date with an edited grid. It then equals a fresh one.
GridhopStatus gridhop_field_update(GridhopField *field, const GridhopGrid *grid);

// Does a slice of an update, of about `work` cells, and says whether the update has ended.
//
// Until then the field gives its earlier answers. It then answers for the grid as that was at the
// first slice, and the next call takes up any later edits.
GridhopStatus gridhop_field_update_by(GridhopField *field,
                                      const GridhopGrid *grid,
                                      uint64_t work,
                                      bool *ended);

// Frees a field.
void gridhop_field_free(GridhopField *field);

// Begins `gridhop_grid_path` as a job.
GridhopStatus gridhop_grid_start_path(const GridhopGrid *grid,
                                      const GridhopPos *starts,
                                      const double *starting_costs,
                                      size_t start_count,
                                      const GridhopPos *goals,
                                      size_t goal_count,
                                      const GridhopOptions *options,
                                      GridhopPathJob **job);

// Examines about `work` cells, and says whether the job has ended.
//
// A slice may run over by a few thousand. Work is never counted in time, so results repeat.
GridhopStatus gridhop_path_job_advance(GridhopPathJob *job, uint64_t work, bool *ended);

// The route to the most promising cell yet, as `GRIDHOP_PATH_PARTIAL`.
//
// Once the job has ended, this is a copy of its result.
GridhopStatus gridhop_path_job_so_far(GridhopPathJob *job, GridhopPath **path);

// The answer, after whatever work is left. The job can then only be freed.
GridhopStatus gridhop_path_job_result(GridhopPathJob *job, GridhopPath **path);

// Frees a job, which cancels it if it has not ended.
void gridhop_path_job_free(GridhopPathJob *job);

// Begins `gridhop_grid_field_from` as a job.
GridhopStatus gridhop_grid_start_field_from(const GridhopGrid *grid,
                                            const GridhopPos *sources,
                                            const double *starting_costs,
                                            size_t count,
                                            const GridhopOptions *options,
                                            GridhopFieldJob **job);

// Begins `gridhop_grid_field_to` as a job.
GridhopStatus gridhop_grid_start_field_to(const GridhopGrid *grid,
                                          const GridhopPos *goals,
                                          const double *starting_costs,
                                          size_t count,
                                          const GridhopOptions *options,
                                          GridhopFieldJob **job);

// Examines about `work` cells, and says whether the job has ended.
GridhopStatus gridhop_field_job_advance(GridhopFieldJob *job, uint64_t work, bool *ended);

// The field, after whatever work is left. The job can then only be freed.
GridhopStatus gridhop_field_job_result(GridhopFieldJob *job, GridhopField **field);

// Frees a job, which cancels it if it has not ended.
void gridhop_field_job_free(GridhopFieldJob *job);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRIDHOP_H */
