// What the header promises beyond right answers: errors, ownership, threads and layout.

#include "check.h"
#include <pthread.h>
#include <string.h>

// Programs that were built against a release have these in them.
_Static_assert(sizeof(GridhopPos) == 12 && sizeof(GridhopSize) == 12, "value types never change");
_Static_assert(offsetof(GridhopRules, wrap) == offsetof(GridhopRules, diagonal) + 20,
               "rules only grow");
// A field that was added in padding would leave `struct_size` as it is.
_Static_assert(sizeof(GridhopRules) == offsetof(GridhopRules, wrap) + 4, "rules end in no padding");

#define FAILS(call, status, words)                                                                 \
    CHECK((call) == (status) && strstr(gridhop_error_message(), words))
#define BAD(call, words) FAILS(call, GRIDHOP_ERROR_ARGUMENT, words)
#define NO(name, call) BAD(call, "`" #name "`")

enum { SIDE = 6, CELLS = SIDE * SIDE };
static const GridhopSize size = {SIDE, SIDE, 1};
static const GridhopPos a = {0, 0, 0}, b = {5, 0, 0}, ends[] = {{0, 0, 0}, {5, 0, 0}};
static const uint8_t zeros[CELLS];
static const double kind_costs[] = {1, 3};

static GridhopGrid *meadow(void) {
    GridhopGrid *grid;
    OK(gridhop_grid_from_codes(size, zeros, CELLS, kind_costs, 2, &grid));
    return grid;
}

static double a_to_b(const GridhopGrid *grid, const GridhopOptions *options) {
    double cost;
    OK(gridhop_grid_path_cost(grid, &a, NULL, 1, &b, 1, options, &cost));
    return cost;
}

static void null_is_an_error_for_a_grid(void) {
    GridhopGrid *grid = meadow(), *made;
    GridhopRules rules = {.struct_size = sizeof rules};
    GridhopSize measured;
    const char *no_word[] = {NULL};
    double costs[CELLS];
    int32_t kind;
    uint8_t code;
    OK(gridhop_grid_rules(grid, &rules));

    NO(costs, gridhop_grid_new(size, NULL, CELLS, &made));
    NO(grid, gridhop_grid_new(size, kind_costs, 2, NULL));
    NO(grid, gridhop_grid_filled(size, 1, NULL));
    NO(codes, gridhop_grid_from_codes(size, NULL, CELLS, kind_costs, 2, &made));
    NO(kind_costs, gridhop_grid_from_codes(size, zeros, CELLS, NULL, 2, &made));
    NO(grid, gridhop_grid_clone(NULL, &made));
    NO(copy, gridhop_grid_clone(grid, NULL));
    NO(grid, gridhop_grid_size(NULL, &measured));
    NO(size, gridhop_grid_size(grid, NULL));
    NO(grid, gridhop_grid_cost(NULL, a, costs));
    NO(cost, gridhop_grid_cost(grid, a, NULL));
    NO(grid, gridhop_grid_costs(NULL, costs, CELLS));
    NO(costs, gridhop_grid_costs(grid, NULL, CELLS));
    NO(grid, gridhop_grid_kind(NULL, a, &kind));
    NO(kind, gridhop_grid_kind(grid, a, NULL));
    NO(grid, gridhop_grid_rules(NULL, &rules));
    NO(rules, gridhop_grid_rules(grid, NULL));
    NO(grid, gridhop_grid_set_rules(NULL, &rules));
    NO(rules, gridhop_grid_set_rules(grid, NULL));
    NO(grid, gridhop_grid_set_cost(NULL, a, 1));
    NO(grid, gridhop_grid_add_kind(NULL, 1, NULL, NULL, 0, &code));
    NO(units, gridhop_grid_add_kind(grid, 1, NULL, kind_costs, 1, &code));
    NO(unit_costs, gridhop_grid_add_kind(grid, 1, (const char *[]){"ox"}, NULL, 1, &code));
    NO(kind, gridhop_grid_add_kind(grid, 1, NULL, NULL, 0, NULL));
    NO(grid, gridhop_grid_set_kind(NULL, a, 1));
    NO(grid, gridhop_grid_fill_kind(NULL, a, b, 1));
    NO(grid, gridhop_grid_set_closed(NULL, a, GRIDHOP_SIDE_EAST, true));
    NO(grid, gridhop_grid_set_thin_wall(NULL, a, GRIDHOP_SIDE_EAST, true));
    NO(grid, gridhop_grid_set_closed_masks(NULL, zeros, CELLS));
    NO(masks, gridhop_grid_set_closed_masks(grid, NULL, CELLS));
    NO(grid, gridhop_grid_add_portal(NULL, GRIDHOP_PORTAL_LINK, ends, 2, 0, NULL, NULL, 0, NULL));
    NO(cells, gridhop_grid_add_portal(grid, GRIDHOP_PORTAL_LINK, NULL, 2, 0, NULL, NULL, 0, NULL));
    NO(tags, gridhop_grid_add_portal(grid, GRIDHOP_PORTAL_LINK, ends, 2, 0, NULL, NULL, 1, NULL));
    NO(tags[0],
       gridhop_grid_add_portal(grid, GRIDHOP_PORTAL_LINK, ends, 2, 0, NULL, no_word, 1, NULL));
    NO(grid, gridhop_grid_remove_portal(NULL, 1));
    NO(grid, gridhop_grid_add_unit(NULL, "ox", 1, NULL, NULL, 0, NULL, 0));
    NO(name, gridhop_grid_add_unit(grid, NULL, 1, NULL, NULL, 0, NULL, 0));
    NO(kinds, gridhop_grid_add_unit(grid, "ox", 1, NULL, kind_costs, 1, NULL, 0));
    NO(kind_costs, gridhop_grid_add_unit(grid, "ox", 1, zeros, NULL, 1, NULL, 0));
    NO(without, gridhop_grid_add_unit(grid, "ox", 1, NULL, NULL, 0, NULL, 1));
    NO(grid, gridhop_grid_remove_unit(NULL, "ox"));
    NO(name, gridhop_grid_remove_unit(grid, NULL));
    NO(grid, gridhop_grid_build_index(NULL, NULL, 0, NULL, NULL));
    NO(grid, gridhop_grid_drop_index(NULL));
    NO(grid, gridhop_grid_set_index_budget(NULL, 0));
    CHECK(a_to_b(grid, NULL) == 5);
    gridhop_grid_free(grid);
}

static void null_is_an_error_for_options(void) {
    GridhopOptions *options;
    OK(gridhop_options_new(&options));
    NO(options, gridhop_options_new(NULL));
    NO(options, gridhop_options_set_unit(NULL, "ox"));
    NO(options, gridhop_options_set_size(NULL, 1));
    NO(options, gridhop_options_set_max_cost(NULL, 1));
    NO(options, gridhop_options_set_penalty(NULL, NULL, NULL, 0));
    NO(options, gridhop_options_set_avoid(NULL, NULL, 0));
    NO(options, gridhop_options_set_stop_at(NULL, NULL, 0));
    NO(options, gridhop_options_set_without(NULL, NULL, 0));
    NO(options, gridhop_options_set_closest(NULL, true));
    NO(options, gridhop_options_set_within(NULL, 1));
    NO(options, gridhop_options_set_waypoints(NULL, true));
    NO(options, gridhop_options_set_threads(NULL, 1));
    NO(options, gridhop_options_set_index(NULL, GRIDHOP_INDEX_NEVER));
    NO(cells, gridhop_options_set_penalty(options, NULL, kind_costs, 1));
    NO(costs, gridhop_options_set_penalty(options, &a, NULL, 1));
    NO(cells, gridhop_options_set_avoid(options, NULL, 1));
    NO(cells, gridhop_options_set_stop_at(options, NULL, 1));
    NO(names, gridhop_options_set_without(options, NULL, 1));
    gridhop_options_free(options);
}

static void null_is_an_error_for_a_question(void) {
    GridhopGrid *grid = meadow();
    GridhopPath *path;
    GridhopField *field;
    GridhopPathJob *path_job;
    GridhopFieldJob *field_job;
    double cost;
    bool yes;
#define OF_A_PATH(question, name, output)                                                          \
    NO(grid, question(NULL, &a, NULL, 1, &b, 1, NULL, output));                                    \
    NO(starts, question(grid, NULL, NULL, 1, &b, 1, NULL, output));                                \
    NO(goals, question(grid, &a, NULL, 1, NULL, 1, NULL, output));                                 \
    NO(name, question(grid, &a, NULL, 1, &b, 1, NULL, NULL))
#define OF_A_FIELD(question, cells, name, output)                                                  \
    NO(grid, question(NULL, &a, NULL, 1, NULL, output));                                           \
    NO(cells, question(grid, NULL, NULL, 1, NULL, output));                                        \
    NO(name, question(grid, &a, NULL, 1, NULL, NULL))
    OF_A_PATH(gridhop_grid_path, path, &path);
    OF_A_PATH(gridhop_grid_path_cost, cost, &cost);
    OF_A_PATH(gridhop_grid_connected, connected, &yes);
    OF_A_PATH(gridhop_grid_start_path, job, &path_job);
    OF_A_FIELD(gridhop_grid_field_from, sources, field, &field);
    OF_A_FIELD(gridhop_grid_field_to, goals, field, &field);
    OF_A_FIELD(gridhop_grid_start_field_from, sources, job, &field_job);
    OF_A_FIELD(gridhop_grid_start_field_to, goals, job, &field_job);
    NO(grid, gridhop_grid_line_of_sight(NULL, a, b, NULL, &yes));
    NO(clear, gridhop_grid_line_of_sight(grid, a, b, NULL, NULL));
    NO(grid, gridhop_grid_matrix(NULL, &a, 1, &b, 1, NULL, &cost, 1));
    NO(from, gridhop_grid_matrix(grid, NULL, 1, &b, 1, NULL, &cost, 1));
    NO(to, gridhop_grid_matrix(grid, &a, 1, NULL, 1, NULL, &cost, 1));
    NO(costs, gridhop_grid_matrix(grid, &a, 1, &b, 1, NULL, NULL, 1));
    NO(grid, gridhop_grid_batch(NULL, &a, &b, 1, NULL, &path));
    NO(starts, gridhop_grid_batch(grid, NULL, &b, 1, NULL, &path));
    NO(paths, gridhop_grid_batch(grid, &a, &b, 1, NULL, NULL));
    NO(grid, gridhop_grid_batch_costs(NULL, &a, &b, 1, NULL, &cost));
    NO(goals, gridhop_grid_batch_costs(grid, &a, NULL, 1, NULL, &cost));
    NO(costs, gridhop_grid_batch_costs(grid, &a, &b, 1, NULL, NULL));
    OK(gridhop_grid_matrix(grid, NULL, 0, &b, 1, NULL, NULL, 0));
    OK(gridhop_grid_batch(grid, NULL, NULL, 0, NULL, NULL));
    gridhop_grid_free(grid);
}

static void null_is_an_error_for_an_answer(void) {
    GridhopGrid *grid = meadow();
    GridhopPath *path, *other;
    GridhopField *field;
    GridhopPos cell;
    const GridhopPos *cells;
    const double *costs;
    const size_t *jumps;
    const char *name;
    size_t count;
    double cost;
    int32_t constant;
    bool ended;
    OK(gridhop_grid_field_to(grid, &b, NULL, 1, NULL, &field));
    OK(gridhop_field_path(field, a, &path));

    NO(path, gridhop_path_status(NULL, &constant));
    NO(status, gridhop_path_status(path, NULL));
    NO(path, gridhop_path_reason(NULL, &constant));
    NO(path, gridhop_path_cost(NULL, &cost));
    NO(path, gridhop_path_cells(NULL, &cells, &count));
    NO(cells, gridhop_path_cells(path, NULL, &count));
    NO(count, gridhop_path_cells(path, &cells, NULL));
    NO(path, gridhop_path_costs(NULL, &costs, &count));
    NO(path, gridhop_path_waypoints(NULL, &cells, &count));
    NO(path, gridhop_path_jumps(NULL, &jumps, &count));
    NO(path, gridhop_path_jump_name(NULL, 0, &name));
    NO(field, gridhop_field_cost(NULL, a, &cost));
    NO(field, gridhop_field_costs(NULL, &cost, 1));
    NO(costs, gridhop_field_costs(field, NULL, CELLS));
    NO(field, gridhop_field_next(NULL, a, &cell, NULL));
    NO(next, gridhop_field_next(field, a, NULL, NULL));
    NO(field, gridhop_field_waypoint(NULL, a, &cell, NULL));
    NO(field, gridhop_field_nearest(NULL, a, &cell, NULL));
    NO(field, gridhop_field_path(NULL, a, &other));
    NO(field, gridhop_field_reached(NULL, NULL, NULL, 0, &count));
    NO(cells, gridhop_field_reached(field, NULL, &cost, 1, &count));
    NO(field, gridhop_field_read_routes(NULL));
    NO(field, gridhop_field_update(NULL, grid));
    NO(grid, gridhop_field_update(field, NULL));
    NO(field, gridhop_field_update_by(NULL, grid, 1, &ended));
    NO(ended, gridhop_field_update_by(field, grid, 1, NULL));
    gridhop_field_free(field);
    NO(job, gridhop_path_job_advance(NULL, 1, &ended));
    NO(job, gridhop_path_job_so_far(NULL, &other));
    NO(job, gridhop_path_job_result(NULL, &other));
    NO(job, gridhop_field_job_advance(NULL, 1, &ended));
    NO(job, gridhop_field_job_result(NULL, &field));
    gridhop_path_free(path);
    gridhop_grid_free(grid);
}

static void null_can_be_freed(void) {
    gridhop_grid_free(NULL);
    gridhop_options_free(NULL);
    gridhop_path_free(NULL);
    gridhop_field_free(NULL);
    gridhop_path_job_free(NULL);
    gridhop_field_job_free(NULL);
}

static void what_is_out_of_range_is_an_error(void) {
    GridhopGrid *grid = meadow(), *made = grid;
    GridhopOptions *options;
    GridhopPos beyond = {(uint32_t)-1, 0, 0};
    double costs[CELLS];
    BAD(gridhop_grid_filled((GridhopSize){SIDE, SIDE, 0}, 1, &made), "cannot be");
    CHECK(made == NULL);
    BAD(gridhop_grid_filled((GridhopSize){UINT32_MAX, UINT32_MAX, UINT32_MAX}, 1, &made),
        "cannot be");
    BAD(gridhop_grid_filled(size, NAN, &made), "cannot cost");
    BAD(gridhop_grid_new(size, kind_costs, 2, &made), "expected 36");
    BAD(gridhop_grid_new(size, kind_costs, SIZE_MAX, &made), "so long");
    BAD(gridhop_grid_new(size, (const double *)((uintptr_t)kind_costs + 1), 1, &made), "aligned");
    BAD(gridhop_grid_costs(grid, costs, CELLS - 1), "count of 36");
    BAD(gridhop_grid_matrix(grid, ends, 2, ends, 2, NULL, costs, 3), "count of 4");
    FAILS(gridhop_grid_cost(grid, beyond, costs), GRIDHOP_ERROR_OUTSIDE, "outside");
    FAILS(gridhop_grid_set_kind(grid, a, 2), GRIDHOP_ERROR_UNKNOWN, "no kind 2");
    FAILS(gridhop_grid_remove_unit(grid, "ox"), GRIDHOP_ERROR_UNKNOWN, "\"ox\"");
    FAILS(gridhop_grid_build_index(grid, "ox", 0, NULL, NULL), GRIDHOP_ERROR_UNKNOWN, "\"ox\"");
    FAILS(gridhop_grid_remove_portal(grid, 0), GRIDHOP_ERROR_UNKNOWN, "portal");
    BAD(gridhop_grid_remove_unit(grid, "\xff"), "UTF-8");
    BAD(gridhop_grid_set_closed(grid, a, 3, true), "GRIDHOP_SIDE");
    BAD(gridhop_grid_add_portal(grid, 9, ends, 2, 0, NULL, NULL, 0, NULL), "kind 9");
    BAD(gridhop_grid_add_portal(grid, GRIDHOP_PORTAL_LINK, ends, 1, 0, NULL, NULL, 0, NULL),
        "2 cells");

    GridhopRules rules = {0};
    NO(struct_size, gridhop_grid_rules(grid, &rules));
    rules.struct_size = sizeof rules + 8;
    NO(struct_size, gridhop_grid_set_rules(grid, &rules));
    rules.struct_size = sizeof rules;
    OK(gridhop_grid_rules(grid, &rules));
    rules.wrap = -1;
    BAD(gridhop_grid_set_rules(grid, &rules), "GRIDHOP_WRAP");

    OK(gridhop_options_new(&options));
    BAD(gridhop_options_set_index(options, 3), "GRIDHOP_INDEX");
    GridhopPath *paths[2] = {(GridhopPath *)grid, (GridhopPath *)grid};
    OK(gridhop_options_set_avoid(options, &beyond, 1));
    FAILS(gridhop_grid_batch(grid, ends, ends, 2, options, paths), GRIDHOP_ERROR_OUTSIDE,
          "outside");
    CHECK(!paths[0] && !paths[1]);
    OK(gridhop_options_set_avoid(options, NULL, 0));
    CHECK(a_to_b(grid, options) == 5);
    gridhop_options_free(options);
    gridhop_grid_free(grid);
}

static void a_copy_has_its_own_cells_and_portals(void) {
    GridhopGrid *grid = meadow(), *copy, *stranger = meadow();
    GridhopPortalId id, other;
    GridhopSize measured;
    double costs[CELLS];
    int32_t kind;
    uint8_t masks[CELLS] = {GRIDHOP_SIDE_EAST};
    OK(gridhop_grid_add_portal(grid, GRIDHOP_PORTAL_LINK, ends, 2, 2, NULL, NULL, 0, &id));
    OK(gridhop_grid_add_portal(stranger, GRIDHOP_PORTAL_LINK, ends, 2, 2, NULL, NULL, 0, &other));
    FAILS(gridhop_grid_remove_portal(stranger, id), GRIDHOP_ERROR_UNKNOWN, "portal");
    OK(gridhop_grid_clone(grid, &copy));
    OK(gridhop_grid_remove_portal(copy, id));
    OK(gridhop_grid_set_kind(copy, b, 1));
    OK(gridhop_grid_set_cost(copy, a, 9));
    OK(gridhop_grid_set_closed_masks(copy, masks, CELLS));
    CHECK(a_to_b(grid, NULL) == 2);
    gridhop_grid_free(grid);
    CHECK(a_to_b(copy, NULL) == 9);
    OK(gridhop_grid_size(copy, &measured));
    CHECK(memcmp(&measured, &size, sizeof size) == 0);
    OK(gridhop_grid_costs(copy, costs, CELLS));
    CHECK(costs[0] == 9 && costs[5] == 3 && costs[CELLS - 1] == 1);
    CHECK(gridhop_grid_cost(copy, b, costs) == GRIDHOP_OK && costs[0] == 3);
    CHECK(gridhop_grid_kind(copy, b, &kind) == GRIDHOP_OK && kind == 1);
    CHECK(gridhop_grid_kind(copy, a, &kind) == GRIDHOP_OK && kind == -1);
    gridhop_grid_free(copy);
    gridhop_grid_free(stranger);
}

static void a_unit_has_its_own_index(void) {
    GridhopGrid *grid = meadow();
    GridhopOptions *options;
    OK(gridhop_grid_add_unit(grid, "ox", 1, zeros, &kind_costs[1], 1, NULL, 0));
    OK(gridhop_grid_set_index_budget(grid, 1 << 20));
    OK(gridhop_grid_build_index(grid, "ox", 1, NULL, NULL));
    OK(gridhop_options_new(&options));
    OK(gridhop_options_set_unit(options, "ox"));
    OK(gridhop_options_set_index(options, GRIDHOP_INDEX_ALWAYS));
    OK(gridhop_options_set_threads(options, 1));
    CHECK(a_to_b(grid, options) == 15);
    OK(gridhop_grid_drop_index(grid));
    CHECK(a_to_b(grid, options) == 15);
    OK(gridhop_grid_remove_unit(grid, "ox"));
    bool clear;
    FAILS(gridhop_grid_line_of_sight(grid, a, b, options, &clear), GRIDHOP_ERROR_UNKNOWN, "\"ox\"");
    OK(gridhop_options_set_unit(options, NULL));
    CHECK(a_to_b(grid, options) == 5);
    gridhop_options_free(options);
    gridhop_grid_free(grid);
}

static void a_kind_can_be_added_with_its_cost_for_a_unit(void) {
    GridhopGrid *grid = meadow();
    GridhopOptions *options;
    const char *ox[] = {"ox"};
    uint8_t mud;
    FAILS(gridhop_grid_add_kind(grid, 4, ox, kind_costs, 1, &mud), GRIDHOP_ERROR_UNKNOWN, "\"ox\"");
    BAD(gridhop_grid_add_kind(grid, -1, NULL, NULL, 0, &mud), "cannot cost");
    OK(gridhop_grid_add_unit(grid, "ox", 1, NULL, NULL, 0, NULL, 0));
    OK(gridhop_grid_add_kind(grid, 9, ox, &kind_costs[1], 1, &mud));
    OK(gridhop_grid_set_kind(grid, b, mud));
    OK(gridhop_options_new(&options));
    OK(gridhop_options_set_unit(options, "ox"));
    CHECK(mud == 2 && a_to_b(grid, NULL) == 13 && a_to_b(grid, options) == 7);
    gridhop_options_free(options);
    gridhop_grid_free(grid);

    OK(gridhop_grid_filled(size, 1, &grid));
    FAILS(gridhop_grid_add_kind(grid, 1, NULL, NULL, 0, &mud), GRIDHOP_ERROR_UNKNOWN, "no kinds");
    FAILS(gridhop_grid_set_kind(grid, a, 0), GRIDHOP_ERROR_UNKNOWN, "no kinds");
    gridhop_grid_free(grid);
}

typedef struct {
    pthread_t caller;
    bool goes_on;
    int calls;
    uint64_t done, total;
} Watcher;

static bool watch(void *user_data, uint64_t done, uint64_t total) {
    Watcher *watcher = user_data;
    CHECK(pthread_equal(pthread_self(), watcher->caller) && done <= total);
    *watcher = (Watcher){watcher->caller, watcher->goes_on, watcher->calls + 1, done, total};
    return watcher->goes_on;
}

static void a_build_tells_its_progress_and_can_be_cancelled(void) {
    GridhopGrid *grid;
    Watcher watcher = {.caller = pthread_self()};
    OK(gridhop_grid_filled((GridhopSize){40, 40, 1}, 2, &grid));
    FAILS(gridhop_grid_build_index(grid, NULL, 2, watch, &watcher), GRIDHOP_ERROR_CANCELLED,
          "cancelled");
    CHECK(watcher.calls == 1 && a_to_b(grid, NULL) == 10);
    watcher.goes_on = true;
    OK(gridhop_grid_build_index(grid, NULL, 2, watch, &watcher));
    CHECK(watcher.calls > 1 && watcher.done == watcher.total && a_to_b(grid, NULL) == 10);
    gridhop_grid_free(grid);
}

static void answers_and_jobs_outlive_their_grid(void) {
    GridhopGrid *grid = meadow();
    GridhopField *field;
    GridhopPathJob *job, *cancelled;
    GridhopPath *path;
    GridhopPathStatus status;
    GridhopPos cells[2];
    const char *name;
    double costs[2];
    size_t count;
    bool ended;
    OK(gridhop_grid_add_portal(grid, GRIDHOP_PORTAL_LINK, ends, 2, 2, "tür", NULL, 0, NULL));
    OK(gridhop_grid_field_from(grid, &a, NULL, 1, NULL, &field));
    OK(gridhop_grid_start_path(grid, &a, NULL, 1, &b, 1, NULL, &job));
    OK(gridhop_grid_start_path(grid, &a, NULL, 1, &b, 1, NULL, &cancelled));
    gridhop_grid_free(grid);
    gridhop_path_job_free(cancelled);

    OK(gridhop_field_read_routes(field));
    OK(gridhop_field_reached(field, cells, costs, 2, &count));
    CHECK(count == CELLS && cells[1].x == 1 && cells[1].y == 0 && costs[1] == 1);
    gridhop_field_free(field);

    NO(path, gridhop_path_job_result(job, NULL));
    OK(gridhop_path_job_result(job, &path));
    GridhopPath *again;
    BAD(gridhop_path_job_result(job, &again), "has given its result");
    BAD(gridhop_path_job_advance(job, 1, &ended), "has given its result");
    gridhop_path_job_free(job);
    CHECK(gridhop_path_jump_name(path, 0, &name) == GRIDHOP_OK && strcmp(name, "tür") == 0);
    BAD(gridhop_path_jump_name(path, 1, &name), "no jump 1");
    gridhop_path_free(path);

    GridhopPos far = {199, 199, 0};
    OK(gridhop_grid_filled((GridhopSize){200, 200, 1}, 1, &grid));
    OK(gridhop_grid_set_cost(grid, b, 2.5));
    OK(gridhop_grid_start_path(grid, &a, NULL, 1, &far, 1, NULL, &job));
    gridhop_grid_free(grid);
    OK(gridhop_path_job_so_far(job, &path));
    gridhop_path_job_free(job);
    CHECK(gridhop_path_status(path, &status) == GRIDHOP_OK && status == GRIDHOP_PATH_PARTIAL);
    gridhop_path_free(path);
}

static void *ask_and_fail(void *grid) {
    CHECK(*gridhop_error_message() == '\0');
    for (int i = 0; i < 20; i++)
        CHECK(a_to_b(grid, NULL) == 5);
    NO(size, gridhop_grid_size(grid, NULL));
    return NULL;
}

static void threads_share_a_grid_and_not_a_message(void) {
    GridhopGrid *grid = meadow();
    pthread_t threads[3];
    NO(cost, gridhop_grid_cost(grid, a, NULL));
    const char *message = gridhop_error_message();
    for (int i = 0; i < 3; i++)
        CHECK(pthread_create(&threads[i], NULL, ask_and_fail, grid) == 0);
    for (int i = 0; i < 3; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(a_to_b(grid, NULL) == 5 && strstr(message, "`cost`"));
    gridhop_grid_free(grid);
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && strcmp(gridhop_version(), argv[1]) == 0);
    null_is_an_error_for_a_grid();
    null_is_an_error_for_options();
    null_is_an_error_for_a_question();
    null_is_an_error_for_an_answer();
    null_can_be_freed();
    what_is_out_of_range_is_an_error();
    a_copy_has_its_own_cells_and_portals();
    a_unit_has_its_own_index();
    a_kind_can_be_added_with_its_cost_for_a_unit();
    a_build_tells_its_progress_and_can_be_cancelled();
    answers_and_jobs_outlive_their_grid();
    threads_share_a_grid_and_not_a_message();
    puts("the header's promises hold");
}
