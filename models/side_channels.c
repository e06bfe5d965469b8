#include "models/side_channels.h"

double side_channels_after_data(const Demand *demand, int channel) {
  return channel < DIRECTIONS || !demand->terms[channel].sends
             ? 0
             : demand->moved[channel].latency + demand->terms[channel].multicast;
}

double side_channels_busy(const Demand *demand, int channel, double data) {
  return demand->moved[channel].setup + data + side_channels_after_data(demand, channel);
}

static double with_partner(const Channels *channels, int c, const double *busy) {
  return busy[c] + (channels->at[c].partner != NO_CHANNEL ? busy[channels->at[c].partner] : 0);
}

void side_channels_choose(Pipeline *pipeline, const Demand *demand, const double *data) {
  const Channels *channels = pipeline->channels;
  double busy[MOST_CHANNELS], most[DIRECTIONS] = {0, 0};
  for (int c = 0; c < channels->count; c++) busy[c] = side_channels_busy(demand, c, data[c]);
  for (int c = 0; c < channels->count; c++) {
    const Direction direction = channels->at[c].direction;
    if (busy[c] == 0 || with_partner(channels, c, busy) <= most[direction]) continue;
    most[direction] = with_partner(channels, c, busy);
    pipeline->busiest[direction] = c;
  }
  const bool own =
      pipeline->busiest[DIRECTION_GET] == DIRECTION_GET && pipeline->busiest[DIRECTION_PUT] == DIRECTION_PUT;
  if (!own)
    pipeline->one_channel = channels->at[pipeline->busiest[DIRECTION_GET]].partner == pipeline->busiest[DIRECTION_PUT];
}

void side_channels_add(const Pipeline *pipeline, const Demand *demand, const double *data, StepTimes *times) {
  const Channels *channels = pipeline->channels;
  double busy[MOST_CHANNELS], service[MOST_CHANNELS], latency[MOST_CHANNELS];
  for (int c = 0; c < DIRECTIONS; c++) {
    busy[c] = times->busy[c];
    service[c] = times->service[c] + demand->terms[c].issued_before;
    latency[c] = times->latency[c];
  }
  for (int c = DIRECTIONS; c < channels->count; c++) {
    const Load *load = &demand->moved[c];
    const ChannelTerms *terms = &demand->terms[c];
    busy[c] = side_channels_busy(demand, c, data[c]);
    latency[c] = load->latency + terms->multicast;
    service[c] = terms->issued_before + pipeline_service(load, load->setup + data[c]);
    if (channels->at[c].multicast_loops != 0) service[c] = larger(service[c], terms->room - load->latency);
    if (!terms->received) times->issue[channels->at[c].direction] += load->issue;
  }
  const double period = larger(pipeline_core(times),
                               larger(busy[pipeline->busiest[DIRECTION_GET]], busy[pipeline->busiest[DIRECTION_PUT]]));
  double completion[DIRECTIONS] = {0, 0};
  for (int c = 0; c < channels->count; c++) {
    const Direction direction = channels->at[c].direction;
    if (demand->moved[c].commands == 0) continue;
    if (c >= DIRECTIONS) service[c] -= demand->terms[c].steps_ahead * period;
    completion[direction] = larger(completion[direction], service[c] + latency[c]);
  }
  for (int d = 0; d < DIRECTIONS; d++) {
    const int c = pipeline->busiest[d];
    times->data[d] = data[c];
    times->busy[d] = pipeline->one_channel ? busy[c] : with_partner(channels, c, busy);
    times->service[d] = service[c];
    times->latency[d] = latency[c];
    if (c >= DIRECTIONS) times->trailing[d] = side_channels_after_data(demand, c);
    times->beside[d] = larger(0, completion[d] - service[c] - latency[c]);
  }
}
