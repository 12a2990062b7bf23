/* The example of docs/c-api.md. The argument is the goblin's module. */
#include <stdio.h>

#include "dandori/dandori.h"

int main(int count, char** arguments) {
  static char module[8192];
  FILE* file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  if (file == NULL) return 1;
  const size_t module_size = fread(module, 1, sizeof module, file);
  if (fclose(file) != 0) return 1;

  DandoriLibrary library;
  DandoriDomain domain;
  DandoriWorld world;
  DandoriState state;
  DandoriPlanner planner;
  DandoriQuery query = {0};
  DandoriPlan plan;
  DandoriStep step;

  dandori_library_create(NULL, &library);
  dandori_library_add(library, module, module_size, "goblin.htnb");
  dandori_library_link(library, NULL, &domain);
  dandori_world_create(library, &world);
  dandori_state_create(domain, world, 0, &state);
  dandori_planner_create(library, 0, &planner);
  dandori_domain_task(domain, "fight", &query.task);
  dandori_planner_find(planner, state, &query, &plan);
  for (size_t at = 0; at < plan.step_count; ++at) {
    dandori_plan_step(&plan, at, &step);
    printf("%.*s\n", (int)step.name.size, step.name.data);
  }
  return 0;
}
