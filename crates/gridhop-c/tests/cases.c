// Runs the workspace's tests/cases.json, which every front end must answer alike.

#include "check.h"
#include <jansson.h>
#include <signal.h>
#include <string.h>

// A step may be meant to fail, so errors go up to `take`.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        GridhopStatus status = (call);                                                             \
        if (status != GRIDHOP_OK)                                                                  \
            return status;                                                                         \
    } while (0)

enum { MOST = 256, WORK = 10 };

typedef struct {
    GridhopPos at[MOST];
    size_t count;
} Cells;

typedef struct {
    const char *at[MOST];
    size_t count;
} Words;

typedef struct {
    GridhopGrid *grid;
    GridhopField *field;
    GridhopPortalId portals[MOST];
    size_t portal_count, cell_count;
} Runner;

static const json_t *current_case, *current_step;

static void take(Runner *runner, const json_t *steps);

static json_t *get(const json_t *object, const char *key) { return json_object_get(object, key); }

static bool is(const json_t *word, const char *text) {
    return json_is_string(word) && strcmp(json_string_value(word), text) == 0;
}

static double cost(const json_t *value) {
    return json_is_null(value) ? GRIDHOP_WALL : json_number_value(value);
}

static uint32_t whole(const json_t *value) { return (uint32_t)json_integer_value(value); }

static GridhopPos pos(const json_t *list) {
    return (GridhopPos){whole(json_array_get(list, 0)), whole(json_array_get(list, 1)),
                        whole(json_array_get(list, 2))};
}

static size_t length(const json_t *list) {
    CHECK(json_array_size(list) <= MOST);
    return json_array_size(list);
}

static Cells cells(const json_t *list) {
    Cells cells = {.count = length(list)};
    for (size_t i = 0; i < cells.count; i++)
        cells.at[i] = pos(json_array_get(list, i));
    return cells;
}

static Words words(const json_t *list) {
    Words words = {.count = length(list)};
    for (size_t i = 0; i < words.count; i++)
        words.at[i] = json_string_value(json_array_get(list, i));
    return words;
}

// NULL if there is no list.
static const double *costs(const json_t *list, double room[MOST]) {
    for (size_t i = 0; i < length(list); i++)
        room[i] = cost(json_array_get(list, i));
    return list ? room : NULL;
}

// The constant for a word, or else the default.
static int32_t constant(const json_t *word, int32_t otherwise) {
    static const struct {
        const char *word;
        int32_t value;
    } all[] = {
        {"4", GRIDHOP_MOVES_4},
        {"8", GRIDHOP_MOVES_8},
        {"hex-odd-r", GRIDHOP_MOVES_HEX_ODD_R},
        {"hex-even-r", GRIDHOP_MOVES_HEX_EVEN_R},
        {"hex-odd-q", GRIDHOP_MOVES_HEX_ODD_Q},
        {"hex-even-q", GRIDHOP_MOVES_HEX_EVEN_Q},
        {"mean", GRIDHOP_STEP_MEAN},
        {"one", GRIDHOP_CORNERS_ONE},
        {"always", GRIDHOP_CORNERS_ALWAYS},
        {"x", GRIDHOP_WRAP_X},
        {"y", GRIDHOP_WRAP_Y},
        {"both", GRIDHOP_WRAP_BOTH},
        {"north", GRIDHOP_SIDE_NORTH},
        {"east", GRIDHOP_SIDE_EAST},
        {"south", GRIDHOP_SIDE_SOUTH},
        {"west", GRIDHOP_SIDE_WEST},
        {"found", GRIDHOP_PATH_FOUND},
        {"closest", GRIDHOP_PATH_CLOSEST},
        {"start-is-wall", GRIDHOP_REASON_START_IS_WALL},
        {"goal-is-wall", GRIDHOP_REASON_GOAL_IS_WALL},
        {"over-limit", GRIDHOP_REASON_OVER_LIMIT},
        {"unreachable", GRIDHOP_REASON_UNREACHABLE},
    };
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (is(word, all[i].word))
            return all[i].value;
    return otherwise;
}

static void check_cost(double found, const json_t *expected) {
    CHECK(found == cost(expected) || fabs(found / cost(expected) - 1) <= 1e-9);
}

static void check_costs(const double *found, size_t count, const json_t *expected) {
    CHECK(count == length(expected));
    for (size_t i = 0; i < count; i++)
        check_cost(found[i], json_array_get(expected, i));
}

static void check_cells(const GridhopPos *found, size_t count, const json_t *expected) {
    Cells wanted = cells(expected);
    CHECK(count == wanted.count && memcmp(found, wanted.at, count * sizeof *found) == 0);
}

// Frees the path too.
static void check_path(GridhopPath *path, const json_t *answer) {
    GridhopPathStatus status;
    GridhopReason reason;
    double total;
    const GridhopPos *route;
    const double *so_far;
    const size_t *jumps;
    size_t count;
    OK(gridhop_path_status(path, &status));
    CHECK(status == constant(get(answer, "status"), GRIDHOP_PATH_NONE));
    OK(gridhop_path_reason(path, &reason));
    CHECK(reason == constant(get(answer, "reason"), GRIDHOP_REASON_NONE));
    OK(gridhop_path_cost(path, &total));
    check_cost(total, get(answer, "cost"));
    OK(gridhop_path_cells(path, &route, &count));
    if (get(answer, "cells"))
        check_cells(route, count, get(answer, "cells"));
    OK(gridhop_path_waypoints(path, &route, &count));
    if (get(answer, "waypoints"))
        check_cells(route, count, get(answer, "waypoints"));
    OK(gridhop_path_costs(path, &so_far, &count));
    if (get(answer, "costs"))
        check_costs(so_far, count, get(answer, "costs"));
    OK(gridhop_path_jumps(path, &jumps, &count));
    CHECK(!get(answer, "jumps") || count == length(get(answer, "jumps")));
    for (size_t i = 0; i < length(get(answer, "jumps")); i++)
        CHECK(jumps[i] == whole(json_array_get(get(answer, "jumps"), i)));
    gridhop_path_free(path);
}

static void check_field(const Runner *runner, const GridhopField *field, const json_t *answer) {
    double all[MOST];
    OK(gridhop_field_costs(field, all, runner->cell_count));
    check_costs(all, runner->cell_count, answer);
}

static GridhopStatus set_option(GridhopOptions *options, const char *name, const json_t *value) {
    if (!strcmp(name, "max_cost"))
        return gridhop_options_set_max_cost(options, cost(value));
    if (!strcmp(name, "unit"))
        return gridhop_options_set_unit(options, json_string_value(value));
    if (!strcmp(name, "size"))
        return gridhop_options_set_size(options, whole(value));
    if (!strcmp(name, "within"))
        return gridhop_options_set_within(options, cost(value));
    if (!strcmp(name, "closest"))
        return gridhop_options_set_closest(options, json_is_true(value));
    if (!strcmp(name, "waypoints"))
        return gridhop_options_set_waypoints(options, json_is_true(value));
    Words names = words(value);
    if (!strcmp(name, "without"))
        return gridhop_options_set_without(options, names.at, names.count);
    Cells list = cells(value);
    if (!strcmp(name, "avoid"))
        return gridhop_options_set_avoid(options, list.at, list.count);
    if (!strcmp(name, "stop_at"))
        return gridhop_options_set_stop_at(options, list.at, list.count);
    CHECK(!strcmp(name, "penalty"));
    double penalties[MOST];
    for (size_t i = 0; i < list.count; i++) {
        list.at[i] = pos(json_array_get(json_array_get(value, i), 0));
        penalties[i] = cost(json_array_get(json_array_get(value, i), 1));
    }
    return gridhop_options_set_penalty(options, list.at, penalties, list.count);
}

static GridhopStatus set_rules(GridhopGrid *grid, const json_t *given) {
    GridhopRules rules = {
        .struct_size = sizeof rules,
        .diagonal = get(given, "diagonal") ? cost(get(given, "diagonal")) : sqrt(2),
        .moves = constant(get(given, "moves"), GRIDHOP_MOVES_4),
        .step = constant(get(given, "step"), GRIDHOP_STEP_ENTER),
        .corners = constant(get(given, "corners"), GRIDHOP_CORNERS_NEVER),
        .wrap = constant(get(given, "wrap"), GRIDHOP_WRAP_NONE),
    };
    TRY(gridhop_grid_set_rules(grid, &rules));
    GridhopRules kept = {.struct_size = sizeof kept};
    OK(gridhop_grid_rules(grid, &kept));
    CHECK(memcmp(&kept, &rules, sizeof rules) == 0);
    return GRIDHOP_OK;
}

static GridhopStatus add_portal(Runner *runner, const json_t *step) {
    Cells ends = {{pos(get(step, "from")), pos(get(step, "to"))}, 2};
    GridhopPortalKind kind = json_is_true(get(step, "two_way"))  ? GRIDHOP_PORTAL_TWO_WAY
                             : json_is_true(get(step, "forced")) ? GRIDHOP_PORTAL_FORCED
                                                                 : GRIDHOP_PORTAL_LINK;
    if (get(step, "cells")) {
        ends = cells(get(step, "cells"));
        kind = GRIDHOP_PORTAL_GROUP;
    }
    Words tags = words(get(step, "tags"));
    TRY(gridhop_grid_add_portal(runner->grid, kind, ends.at, ends.count, cost(get(step, "cost")),
                                json_string_value(get(step, "name")), tags.at, tags.count,
                                &runner->portals[runner->portal_count]));
    runner->portal_count++;
    return GRIDHOP_OK;
}

static GridhopStatus add_unit(GridhopGrid *grid, const json_t *step) {
    uint8_t kinds[MOST];
    double own[MOST];
    size_t count = length(get(step, "cells"));
    for (size_t i = 0; i < count; i++) {
        const json_t *pair = json_array_get(get(step, "cells"), i);
        kinds[i] = (uint8_t)whole(json_array_get(pair, 0));
        own[i] = cost(json_array_get(pair, 1));
    }
    Words without = words(get(step, "without"));
    return gridhop_grid_add_unit(grid, json_string_value(get(step, "name")),
                                 whole(get(step, "size")), kinds, own, count, without.at,
                                 without.count);
}

static GridhopStatus ask_path(Runner *runner, const json_t *step, const GridhopOptions *options) {
    Cells starts = cells(get(step, "starts")), goals = cells(get(step, "goals"));
    double room[MOST], total;
    const double *starting = costs(get(step, "starting_costs"), room);
    const json_t *answer = get(step, "answer");
    GridhopPath *path;
    GridhopPathJob *job;
    bool connected, ended = false;
#define ASK(question, output)                                                                      \
    question(runner->grid, starts.at, starting, starts.count, goals.at, goals.count, options,      \
             output)
    TRY(ASK(gridhop_grid_path, &path));
    check_path(path, answer);
    OK(ASK(gridhop_grid_path_cost, &total));
    check_cost(total, get(answer, "cost"));
    OK(ASK(gridhop_grid_connected, &connected));
    CHECK(connected == is(get(answer, "status"), "found"));
    OK(ASK(gridhop_grid_start_path, &job));
#undef ASK
    take(runner, get(step, "meanwhile"));
    while (!ended)
        OK(gridhop_path_job_advance(job, WORK, &ended));
    OK(gridhop_path_job_so_far(job, &path));
    check_path(path, answer);
    CHECK(gridhop_path_job_advance(job, WORK, &ended) == GRIDHOP_OK && ended);
    OK(gridhop_path_job_result(job, &path));
    gridhop_path_job_free(job);
    check_path(path, answer);
    return GRIDHOP_OK;
}

static GridhopStatus ask_field(Runner *runner, const json_t *step, const GridhopOptions *options) {
    Cells sources = cells(get(step, "sources"));
    double room[MOST];
    const double *starting = costs(get(step, "starting_costs"), room);
    bool to_goals = is(get(step, "call"), "field_to"), ended = false;
    GridhopField *field;
    GridhopFieldJob *job;
    TRY((to_goals ? gridhop_grid_field_to : gridhop_grid_field_from)(
        runner->grid, sources.at, starting, sources.count, options, &field));
    gridhop_field_free(runner->field);
    runner->field = field;
    OK((to_goals ? gridhop_grid_start_field_to : gridhop_grid_start_field_from)(
        runner->grid, sources.at, starting, sources.count, options, &job));
    take(runner, get(step, "meanwhile"));
    while (!ended)
        OK(gridhop_field_job_advance(job, WORK, &ended));
    OK(gridhop_field_job_result(job, &field));
    gridhop_field_job_free(job);
    check_field(runner, field, get(step, "answer"));
    check_field(runner, runner->field, get(step, "answer"));
    gridhop_field_free(field);
    return GRIDHOP_OK;
}

static GridhopStatus update_field(Runner *runner, const json_t *step) {
    const json_t *work = get(step, "work");
    if (!work)
        TRY(gridhop_field_update(runner->field, runner->grid));
    for (bool ended = !work; !ended;)
        TRY(gridhop_field_update_by(runner->field, runner->grid, whole(work), &ended));
    check_field(runner, runner->field, get(step, "answer"));
    return GRIDHOP_OK;
}

static GridhopStatus read_field(const GridhopField *field, GridhopPos at, const json_t *answer) {
    static const struct {
        const char *key;
        GridhopStatus (*read)(const GridhopField *, GridhopPos, GridhopPos *, bool *);
    } readings[] = {{"next", gridhop_field_next},
                    {"nearest", gridhop_field_nearest},
                    {"waypoint", gridhop_field_waypoint}};
    double total;
    TRY(gridhop_field_cost(field, at, &total));
    check_cost(total, get(answer, "cost"));
    GridhopPath *path;
    OK(gridhop_field_path(field, at, &path));
    OK(gridhop_path_cost(path, &total));
    check_cost(total, get(answer, "cost"));
    gridhop_path_free(path);
    for (size_t i = 0; i < sizeof readings / sizeof *readings; i++) {
        const json_t *expected = get(answer, readings[i].key);
        GridhopPos cell, wanted = json_is_array(expected) ? pos(expected) : at;
        bool found;
        OK(readings[i].read(field, at, &cell, &found));
        CHECK(!expected ||
              (found == json_is_array(expected) && !memcmp(&cell, &wanted, sizeof cell)));
    }
    return GRIDHOP_OK;
}

static GridhopStatus ask_matrix(const GridhopGrid *grid, const json_t *step,
                                const GridhopOptions *options) {
    Cells from = cells(get(step, "from")), to = cells(get(step, "to")), starts, goals;
    size_t count = from.count * to.count;
    double found[MOST];
    GridhopPath *paths[MOST];
    CHECK(count <= MOST);
    TRY(gridhop_grid_matrix(grid, from.at, from.count, to.at, to.count, options, found, count));
    check_costs(found, count, get(step, "answer"));
    for (size_t i = 0; i < count; i++) {
        starts.at[i] = from.at[i / to.count];
        goals.at[i] = to.at[i % to.count];
        found[i] = NAN;
    }
    OK(gridhop_grid_batch_costs(grid, starts.at, goals.at, count, options, found));
    check_costs(found, count, get(step, "answer"));
    OK(gridhop_grid_batch(grid, starts.at, goals.at, count, options, paths));
    for (size_t i = 0; i < count; i++) {
        OK(gridhop_path_cost(paths[i], &found[i]));
        gridhop_path_free(paths[i]);
    }
    check_costs(found, count, get(step, "answer"));
    return GRIDHOP_OK;
}

static GridhopStatus make_call(Runner *runner, const json_t *step, const GridhopOptions *options) {
    const json_t *call = get(step, "call");
    GridhopGrid *grid = runner->grid;
    GridhopPos at = pos(get(step, "at")), to = pos(get(step, "to"));
    GridhopSide side = constant(get(step, "side"), 0);
    if (is(call, "set_cost"))
        return gridhop_grid_set_cost(grid, at, cost(get(step, "cost")));
    if (is(call, "set_kind"))
        return gridhop_grid_fill_kind(grid, at, to, (uint8_t)whole(get(step, "kind")));
    if (is(call, "set_closed"))
        return gridhop_grid_set_closed(grid, at, side, json_is_true(get(step, "closed")));
    if (is(call, "set_thin_wall"))
        return gridhop_grid_set_thin_wall(grid, at, side, json_is_true(get(step, "closed")));
    if (is(call, "set_rules"))
        return set_rules(grid, get(step, "rules"));
    if (is(call, "add_group") || is(call, "add_link"))
        return add_portal(runner, step);
    if (is(call, "remove_portal"))
        return gridhop_grid_remove_portal(grid, runner->portals[whole(get(step, "portal"))]);
    if (is(call, "add_unit"))
        return add_unit(grid, step);
    if (is(call, "build_index"))
        return gridhop_grid_build_index(grid, NULL, 0, NULL, NULL);
    if (is(call, "path"))
        return ask_path(runner, step, options);
    if (is(call, "field_from") || is(call, "field_to"))
        return ask_field(runner, step, options);
    if (is(call, "update_field"))
        return update_field(runner, step);
    if (is(call, "read_field"))
        return read_field(runner->field, at, get(step, "answer"));
    if (is(call, "matrix"))
        return ask_matrix(grid, step, options);
    CHECK(is(call, "line_of_sight"));
    bool clear;
    TRY(gridhop_grid_line_of_sight(grid, pos(get(step, "from")), to, options, &clear));
    CHECK(clear == json_is_true(get(step, "answer")));
    return GRIDHOP_OK;
}

static void take(Runner *runner, const json_t *steps) {
    size_t place;
    const char *name;
    json_t *step, *value;
    const json_t *outer = current_step;
    json_array_foreach (steps, place, step) {
        GridhopOptions *options;
        current_step = step;
        OK(gridhop_options_new(&options));
        json_object_foreach (get(step, "options"), name, value)
            OK(set_option(options, name, value));
        GridhopStatus status = make_call(runner, step, options);
        CHECK(status != GRIDHOP_ERROR_INTERNAL);
        CHECK((status != GRIDHOP_OK) == json_is_true(get(step, "fails")));
        gridhop_options_free(options);
    }
    current_step = outer;
}

static void run(const json_t *one) {
    const json_t *floors = get(one, "cells"), *kinds = get(one, "kinds");
    const json_t *rows = json_array_get(floors, 0);
    GridhopSize size = {(uint32_t)length(json_array_get(rows, 0)), (uint32_t)length(rows),
                        (uint32_t)length(floors)};
    Runner runner = {.cell_count = size.width * size.height * size.floors};
    double values[MOST], room[MOST];
    uint8_t codes[MOST];
    CHECK(runner.cell_count <= MOST);
    for (size_t i = 0; i < runner.cell_count; i++) {
        size_t row = i / size.width;
        rows = json_array_get(floors, row / size.height);
        const json_t *cell =
            json_array_get(json_array_get(rows, row % size.height), i % size.width);
        values[i] = cost(cell);
        codes[i] = (uint8_t)whole(cell);
    }
    OK(kinds ? gridhop_grid_from_codes(size, codes, runner.cell_count, costs(kinds, room),
                                       length(kinds), &runner.grid)
             : gridhop_grid_new(size, values, runner.cell_count, &runner.grid));
    OK(set_rules(runner.grid, get(one, "rules")));
    take(&runner, get(one, "steps"));
    gridhop_grid_free(runner.grid);
    gridhop_field_free(runner.field);
}

static void say_where(int signal) {
    (void)signal;
    fprintf(stderr, "in \"%s\" at ", json_string_value(get(current_case, "name")));
    json_dumpf(current_step, stderr, JSON_COMPACT);
    fputc('\n', stderr);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    json_t *cases = json_load_file(argv[1], 0, NULL);
    CHECK(json_array_size(cases) > 0);
    signal(SIGABRT, say_where);
    for (size_t i = 0; i < json_array_size(cases); i++)
        run(current_case = json_array_get(cases, i));
    printf("%zu cases have the right answers\n", json_array_size(cases));
    json_decref(cases);
}
