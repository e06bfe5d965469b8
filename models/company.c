#include "models/company.h"

// The mean step in lockstep, as a part that every step has and a part that goes with its iterations.
typedef struct {
  double fixed, per_work; // cycles
  double fixed_load;      // the fraction of its time on the bus that is fixed
} Pacing;

// What is left of a load if its bytes and lines go. A least time for each command counts only where it already binds.
static void strip_load(const DmaCosts *dma, const Rate *rate, Load *load) {
  load->setup = load->commands * dma->setup;
  load->longest_setup = smaller(load->longest_setup, dma->setup);
  if (rate->contenders * load->bus_least < rate_data_cycles(rate, load)) load->bus_least = 0;
  load->bytes = load->bus_bytes = load->channel = load->staging = 0;
}

static Pacing find_pacing(const Crowd *crowd, const Steady *together) {
  const Pipeline *pipeline = &crowd->pipeline;
  Demand bare = crowd->mean;
  bare.compute = smaller(bare.compute, pipeline->plan->scenario->platform.core.overhead);
  for (int d = 0; d < DIRECTIONS; d++) {
    strip_load(&pipeline->plan->scenario->platform.dma.costs[d], &together->rates[d], &bare.moved[d]);
    strip_load(&pipeline->plan->scenario->platform.dma.costs[d], &together->rates[d], &bare.awaited[d]);
  }
  StepTimes times;
  pipeline_times(pipeline, &bare, together->rates, &times);
  const double fixed = together->pace == PACE_CORE ? pipeline_core(&times) : pipeline_period(pipeline, &times, NULL);
  const double load = together->times.data[DIRECTION_GET] + together->times.data[DIRECTION_PUT];
  const double fixed_load = times.data[DIRECTION_GET] + times.data[DIRECTION_PUT];
  return (Pacing){fixed, together->period - fixed, load > 0 ? fixed_load / load : 0};
}

// How much longer the steps of a smaller team take.
static double slowness(const Crowd *crowd, const Steady *together, const Cohort *cohort) {
  if (cohort->compute_factor == 1 || together->period == 0) return 1;
  StepTimes times = together->times;
  times.compute *= cohort->compute_factor;
  return pipeline_period(&crowd->pipeline, &times, NULL) / together->period;
}

// `opening` is the period while the host is still starting workers, at which a later start is made up for.
static void find_critical(const Crowd *crowd, const Steady *together, const Pacing *pacing, double opening,
                          Company *company) {
  const double haste = together->period > 0 ? opening / together->period : 1;
  const double overhead = smaller(crowd->mean.compute, crowd->pipeline.plan->scenario->platform.core.overhead);
  double latest = -1;
  company->critical = 0;
  for (int c = 0; c < company->cohorts.count; c++) {
    const Cohort *cohort = &company->cohorts.at[c];
    company->length[c] =
        (pacing->fixed * cohort->steps + pacing->per_work * cohort->work) * slowness(crowd, together, cohort);
    // However little its transfers take, a worker has its computation to do.
    const double computing =
        overhead * cohort->steps + (crowd->mean.compute - overhead) * cohort->work * cohort->compute_factor;
    const double end = cohort->last_start + larger(company->length[c] * haste, computing);
    company->length[c] = larger(company->length[c], computing);
    // Where fixed costs set the pace, cohorts tie, and the one with the most work ends last.
    const bool heavier = cohort->work > company->cohorts.at[company->critical].work * (1 + ROUNDING);
    if (end <= latest * (heavier ? 1 - ROUNDING : 1 + ROUNDING)) continue;
    latest = end;
    company->critical = c;
  }
}

// A worker's progress is measured in mean steps' worth of the bus's time.
static double progress_of(const Pacing *pacing, double steps, double work) {
  return blended(pacing->fixed_load, steps, work);
}

// Counts the others by how much of the critical worker's early and late steps they accompany. One that starts sooner
// is ahead by what it did meanwhile.
static void count_company(const Crowd *crowd, const Steady *together, const Pacing *pacing, double opening,
                          Company *company) {
  const Cohort *critical = &company->cohorts.at[company->critical];
  const double span = smaller((double)crowd->pipeline.plan->steps_per_tile, critical->steps);
  const double whole = progress_of(pacing, critical->steps, critical->work);
  const double late = span > 1 ? whole * span / critical->steps : progress_of(pacing, 1, critical->last_work);
  const double early = critical->steps > span ? whole - late : 0, own_slowness = slowness(crowd, together, critical);
  company->early = company->late = 1;
  for (const Cohort *other = company->cohorts.at; other < company->cohorts.at + company->cohorts.count; other++) {
    const double count = other->workers - (other == critical);
    const double lasts =
        progress_of(pacing, other->steps, other->work) * slowness(crowd, together, other) / own_slowness;
    const double soonest = lasts - (critical->last_start - other->first_start) / opening;
    const double latest = lasts - (critical->last_start - other->last_start) / opening;
    const double absent = larger(0, (soonest + latest) / 2 - lasts);
    if (early > 0) company->early += count * larger(0, mean_of_ramp(soonest / early, latest / early) - absent / early);
    company->late += count * larger(0, mean_of_ramp((soonest - early) / late, (latest - early) / late) -
                                           larger(0, absent - early) / late);
  }
  if (early == 0) company->early = company->late;
}

void company_find(const Crowd *crowd, const Steady *together, Company *company) {
  const Cohorts *cohorts = &company->cohorts;
  // With one cohort, how the period divides makes no difference.
  const Pacing pacing = cohorts->count > 1 ? find_pacing(crowd, together) : (Pacing){.per_work = together->period};
  double opening = together->period;
  if (cohorts_last_start(cohorts) > cohorts_first_start(cohorts)) {
    Steady alone;
    steady_settle(crowd, 1, 1, &alone);
    opening = alone.period;
  }
  find_critical(crowd, together, &pacing, opening, company);
  count_company(crowd, together, &pacing, opening > 0 ? opening : 1, company);
  company->cycles_per_work = pacing.per_work;
}
