// The prediction with other constants than the fitted ones, for the program that fits them.
#pragma once

#include "models/breakdown.h"
#include "models/fitted.h"

PredictionParts model_predict_with(const Plan *plan, const FittedConstants *fitted);
